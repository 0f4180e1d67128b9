;; The most that a cut on one column can improve a node's absolute error.
;; A set of rows saves something by predicting its own median in place of the node's. With more weight on one side, its
;; median lies there, past half that excess, and it saves twice the distances of the rows that it passes. So only the
;; ranks between the two medians are read. A cut improves by its two sides' savings, less that of both together.
;;
;; Places are in bytes. absolute-bounds.ts lays out the memory, which starts with the place of each instance's rank.
;;   rank   0 its weight, negated below the median   8 its distance from the median   16 the run that it is in
;;   run    0 the excess of the rows before it       8 their cost about the median    16 their number
;;   group  0 its excess                             8 a bit for each of its runs     16 its rows
(module
  (import "kernel" "memory" (memory 1))

  (global $ranks (mut i32) (i32.const 0))
  (global $middle (mut i32) (i32.const 0))
  (global $runs (mut i32) (i32.const 0))
  (global $groups (mut i32) (i32.const 0))
  ;; The column's runs of present values, and the saving of them all.
  (global $count (mut i32) (i32.const 0))
  (global $uncut (mut f64) (f64.const 0))
  ;; The best improvement met at this node. A bound that is below it need be no tighter.
  (global $best (mut f64) (f64.const 0))
  (global $bytesToRead (mut f64) (f64.const 0))

  (func (export "startNode") (param $ranks i32) (param $middle i32) (param $runs i32) (param $groups i32)
    (global.set $ranks (local.get $ranks))
    (global.set $middle (local.get $middle))
    (global.set $runs (local.get $runs))
    (global.set $groups (local.get $groups))
    (global.set $best (f64.const 0))
    (memory.fill (local.get $runs) (i32.const 0) (i32.const 24)))

  (func $run (param $run i32) (result i32)
    (i32.add (global.get $runs) (i32.mul (local.get $run) (i32.const 24))))

  ;; The saving of the runs from $from to $to whose bits are in $members.
  (func $saving (param $from i32) (param $to i32) (param $members i64) (param $excess f64) (result f64)
    (local $start i32) (local $at i32) (local $step i32) (local $stop i32) (local $run i32)
    (local $rest f64) (local $weight f64) (local $distance f64) (local $saving f64)
    (if (f64.gt (local.get $excess) (f64.const 0))
      (then
        (local.set $start (global.get $middle))
        (local.set $step (i32.const 24))
        (local.set $stop (global.get $runs)))
      (else
        (local.set $start (i32.sub (global.get $middle) (i32.const 24)))
        (local.set $step (i32.const -24))
        (local.set $stop (i32.sub (global.get $ranks) (i32.const 24)))))
    (local.set $rest (f64.mul (f64.abs (local.get $excess)) (f64.const 0.5)))
    (local.set $at (local.get $start))
    (loop $rank
      (if (i32.and (f64.gt (local.get $rest) (f64.const 0)) (i32.ne (local.get $at) (local.get $stop)))
        (then
          (local.set $run (i32.load offset=16 (local.get $at)))
          (local.set $weight
            (f64.mul
              (f64.abs (f64.load (local.get $at)))
              (f64.convert_i32_s
                (i32.and
                  (i32.and (i32.ge_u (local.get $run) (local.get $from)) (i32.lt_u (local.get $run) (local.get $to)))
                  (i32.wrap_i64 (i64.shr_u (local.get $members) (i64.extend_i32_u (local.get $run))))))))
          (local.set $distance (f64.abs (f64.load offset=8 (local.get $at))))
          (local.set $saving (f64.add (local.get $saving) (f64.mul (local.get $weight) (local.get $distance))))
          (local.set $rest (f64.sub (local.get $rest) (local.get $weight)))
          (local.set $at (i32.add (local.get $at) (local.get $step)))
          (br $rank))))
    (global.set $bytesToRead
      (f64.sub (global.get $bytesToRead) (f64.abs (f64.convert_i32_s (i32.sub (local.get $at) (local.get $start))))))
    ;; The last row was passed only in part.
    (f64.mul (f64.const 2) (f64.add (local.get $saving) (f64.mul (local.get $rest) (local.get $distance)))))

  (func $savingBetween (param $from i32) (param $to i32) (result f64)
    (call $saving (local.get $from) (local.get $to) (i64.const -1)
      (f64.sub (f64.load (call $run (local.get $to))) (f64.load (call $run (local.get $from))))))

  ;; Finds the runs among the entries from $at to $to. Any gaps are the last. An entry less its flags is its instance's place.
  (func (export "startColumn") (param $at i32) (param $to i32) (param $hasGaps i32)
    (local $run i32) (local $place i32) (local $rank i32) (local $rows i32)
    (local $excess f64) (local $cost f64)
    (local.set $place (global.get $runs))
    (loop $run
      (loop $entry
        (local.set $rank (i32.load (i32.and (i32.load (local.get $at)) (i32.const -4))))
        (local.set $excess (f64.add (local.get $excess) (f64.load (local.get $rank))))
        (local.set $cost
          (f64.add (local.get $cost) (f64.mul (f64.load (local.get $rank)) (f64.load offset=8 (local.get $rank)))))
        (i32.store offset=16 (local.get $rank) (local.get $run))
        (local.set $rows (i32.add (local.get $rows) (i32.const 1)))
        (local.set $at (i32.add (local.get $at) (i32.const 4)))
        (br_if $entry
          (i32.and (i32.lt_u (local.get $at) (local.get $to)) (i32.eqz (i32.and (i32.load (local.get $at)) (i32.const 1))))))
      (local.set $run (i32.add (local.get $run) (i32.const 1)))
      (local.set $place (i32.add (local.get $place) (i32.const 24)))
      (f64.store (local.get $place) (local.get $excess))
      (f64.store offset=8 (local.get $place) (local.get $cost))
      (i32.store offset=16 (local.get $place) (local.get $rows))
      (br_if $run (i32.lt_u (local.get $at) (local.get $to))))
    (global.set $count (i32.sub (local.get $run) (local.get $hasGaps)))
    (global.set $uncut (call $savingBetween (i32.const 0) (global.get $count))))

  ;; Whether so many rows, and the rest, are each enough for a leaf.
  (func $isAllowed (param $rows i32) (param $minLeaf i32) (result i32)
    (i32.and
      (i32.ge_u (local.get $rows) (local.get $minLeaf))
      (i32.ge_u (i32.sub (i32.load offset=16 (call $run (global.get $count))) (local.get $rows)) (local.get $minLeaf))))

  ;; The improvement of a cut whose sides save so much, which may be the best yet.
  (func $noteCut (param $left f64) (param $right f64) (result f64)
    (local $improvement f64)
    (local.set $improvement (f64.sub (f64.add (local.get $left) (local.get $right)) (global.get $uncut)))
    (global.set $best (f64.max (global.get $best) (local.get $improvement)))
    (local.get $improvement))

  ;; Bounds the cuts that lie between runs $low and $high, given the savings of the runs before and after those. The
  ;; runs between can save no more than they cost. Where that could beat the best, the middle cut is tried, and each half.
  (func $boundBetween (param $low i32) (param $high i32) (param $before f64) (param $after f64) (param $minLeaf i32) (result f64)
    (local $half i32) (local $bound f64) (local $left f64) (local $right f64)
    (if (i32.lt_u (i32.sub (local.get $high) (local.get $low)) (i32.const 2)) (then (return (f64.const 0))))
    (local.set $bound
      (f64.add
        (f64.sub (f64.add (local.get $before) (local.get $after)) (global.get $uncut))
        (f64.sub (f64.load offset=8 (call $run (local.get $high))) (f64.load offset=8 (call $run (local.get $low))))))
    (if (i32.or (f64.lt (local.get $bound) (global.get $best)) (f64.lt (global.get $bytesToRead) (f64.const 0)))
      (then (return (local.get $bound))))
    (local.set $half (i32.shr_u (i32.add (local.get $low) (local.get $high)) (i32.const 1)))
    (local.set $left (call $savingBetween (i32.const 0) (local.get $half)))
    (local.set $right (call $savingBetween (local.get $half) (global.get $count)))
    (f64.max
      (if (result f64) (call $isAllowed (i32.load offset=16 (call $run (local.get $half))) (local.get $minLeaf))
        (then (call $noteCut (local.get $left) (local.get $right)))
        (else (f64.const 0)))
      (f64.max
        (call $boundBetween (local.get $low) (local.get $half) (local.get $before) (local.get $right) (local.get $minLeaf))
        (call $boundBetween (local.get $half) (local.get $high) (local.get $left) (local.get $after) (local.get $minLeaf)))))

  ;; The bound is tightened until each rank has been read $reads times.
  (func (export "boundThresholds") (param $minLeaf i32) (param $reads f64) (result f64)
    (global.set $bytesToRead
      (f64.mul (local.get $reads) (f64.convert_i32_s (i32.sub (global.get $runs) (global.get $ranks)))))
    (call $boundBetween (i32.const 0) (global.get $count) (f64.const 0) (f64.const 0) (local.get $minLeaf)))

  ;; Makes a group of each run, and one of all that have fewer than $minLevel rows. Returns where the groups end.
  (func $pool (param $minLevel i32) (result i32)
    (local $run i32) (local $place i32) (local $rows i32) (local $group i32) (local $thin i32) (local $end i32)
    (local.set $end (global.get $groups))
    (loop $level
      (local.set $place (call $run (local.get $run)))
      (local.set $rows (i32.sub (i32.load offset=40 (local.get $place)) (i32.load offset=16 (local.get $place))))
      (local.set $group (select (local.get $thin) (i32.const 0) (i32.lt_u (local.get $rows) (local.get $minLevel))))
      (if (i32.eqz (local.get $group))
        (then
          (local.set $group (local.get $end))
          (local.set $end (i32.add (local.get $end) (i32.const 24)))
          (f64.store (local.get $group) (f64.const 0))
          (i64.store offset=8 (local.get $group) (i64.const 0))
          (i32.store offset=16 (local.get $group) (i32.const 0))))
      (local.set $thin (select (local.get $group) (local.get $thin) (i32.lt_u (local.get $rows) (local.get $minLevel))))
      (f64.store (local.get $group)
        (f64.add (f64.load (local.get $group)) (f64.sub (f64.load offset=24 (local.get $place)) (f64.load (local.get $place)))))
      (i64.store offset=8 (local.get $group)
        (i64.or (i64.load offset=8 (local.get $group)) (i64.shl (i64.const 1) (i64.extend_i32_u (local.get $run)))))
      (i32.store offset=16 (local.get $group) (i32.add (i32.load offset=16 (local.get $group)) (local.get $rows)))
      (local.set $run (i32.add (local.get $run) (i32.const 1)))
      (br_if $level (i32.lt_u (local.get $run) (global.get $count))))
    (local.get $end))

  ;; The best way to put so many groups on two sides. In Gray code order, each step moves one.
  (func $bestOfAll (param $groups i32) (param $minLeaf i32) (result f64)
    (local $step i32) (local $group i32) (local $rows i32) (local $sign i32)
    (local $members i64) (local $excess f64) (local $most f64)
    (loop $grouping
      (local.set $step (i32.add (local.get $step) (i32.const 1)))
      (if (i32.eq (local.get $step) (i32.shl (i32.const 1) (i32.sub (local.get $groups) (i32.const 1))))
        (then (return (local.get $most))))
      (local.set $group (i32.add (global.get $groups) (i32.mul (i32.ctz (local.get $step)) (i32.const 24))))
      (local.set $sign
        (select (i32.const 1) (i32.const -1) (i64.eqz (i64.and (local.get $members) (i64.load offset=8 (local.get $group))))))
      (local.set $members (i64.xor (local.get $members) (i64.load offset=8 (local.get $group))))
      (local.set $rows (i32.add (local.get $rows) (i32.mul (local.get $sign) (i32.load offset=16 (local.get $group)))))
      (local.set $excess
        (f64.add (local.get $excess) (f64.mul (f64.convert_i32_s (local.get $sign)) (f64.load (local.get $group)))))
      (br_if $grouping (i32.eqz (call $isAllowed (local.get $rows) (local.get $minLeaf))))
      (local.set $most
        (f64.max
          (local.get $most)
          (call $noteCut
            (call $saving (i32.const 0) (global.get $count) (local.get $members) (local.get $excess))
            (call $saving (i32.const 0) (global.get $count) (i64.xor (local.get $members) (i64.const -1))
              (f64.sub (f64.load (call $run (global.get $count))) (local.get $excess))))))
      (br $grouping))
    (unreachable))

  ;; No two sides do better than a side for each group. Where that could beat the best, up to $mostGroups are tried every
  ;; way. A set of runs has 64 bits, so more runs have no bound.
  (func (export "boundGroupings") (param $minLeaf i32) (param $minLevel i32) (param $mostGroups i32) (result f64)
    (local $group i32) (local $end i32) (local $groups i32) (local $bound f64)
    (if (i32.gt_u (global.get $count) (i32.const 64)) (then (return (f64.const inf))))
    (local.set $end (call $pool (local.get $minLevel)))
    (local.set $group (global.get $groups))
    (local.set $bound (f64.neg (global.get $uncut)))
    (loop $alone
      (local.set $bound
        (f64.add
          (local.get $bound)
          (call $saving (i32.const 0) (global.get $count) (i64.load offset=8 (local.get $group)) (f64.load (local.get $group)))))
      (local.set $groups (i32.add (local.get $groups) (i32.const 1)))
      (br_if $alone (i32.lt_u (local.tee $group (i32.add (local.get $group) (i32.const 24))) (local.get $end))))
    (if (i32.or (f64.lt (local.get $bound) (global.get $best)) (i32.gt_u (local.get $groups) (local.get $mostGroups)))
      (then (return (local.get $bound))))
    (call $bestOfAll (local.get $groups) (local.get $minLeaf))))
