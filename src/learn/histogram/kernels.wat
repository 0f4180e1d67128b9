;; The inner loops of histogram boosting. layout.ts lays out the memory; places are in bytes.
;; A row is its 16-bit number within a block, and a list of rows runs from $from up to $to.
;; A sum is a vector of two 64-bit integers: the gradient; and the hessian in 38 bits, under the number of rows.
;; Each row has one, and so has each bin. Integers add exactly, so no order of rows or threads shows in a histogram.
(module
  (import "store" "memory" (memory 1 65536 shared))

  ;; e^x for two numbers, to eleven digits, with x held within ±700. With x = k ln 2 + r, it is 2^k e^r; and e^r is the
  ;; [4/4] Padé approximant, (even + odd) / (even - odd).
  (func $exp (param $x v128) (result v128)
    (local $k v128) (local $square v128) (local $even v128) (local $odd v128)
    (local.set $x (f64x2.pmin (f64x2.pmax (local.get $x) (v128.const f64x2 -700 -700)) (v128.const f64x2 700 700)))
    ;; Adding 1.5 × 2^52 leaves the nearest integer in a float's low bits.
    (local.set $k
      (f64x2.add
        (f64x2.mul (local.get $x) (v128.const f64x2 1.4426950408889634 1.4426950408889634))
        (v128.const f64x2 0x1.8p52 0x1.8p52)))
    (local.set $x
      (f64x2.sub
        (local.get $x)
        (f64x2.mul
          (f64x2.sub (local.get $k) (v128.const f64x2 0x1.8p52 0x1.8p52))
          (v128.const f64x2 0.6931471805599453 0.6931471805599453))))
    (local.set $square (f64x2.mul (local.get $x) (local.get $x)))
    (local.set $even
      (f64x2.add
        (f64x2.mul (f64x2.add (local.get $square) (v128.const f64x2 180 180)) (local.get $square))
        (v128.const f64x2 1680 1680)))
    (local.set $odd
      (f64x2.mul
        (f64x2.add (f64x2.mul (local.get $square) (v128.const f64x2 20 20)) (v128.const f64x2 840 840))
        (local.get $x)))
    (i64x2.add
      (f64x2.div (f64x2.add (local.get $even) (local.get $odd)) (f64x2.sub (local.get $even) (local.get $odd)))
      (i64x2.shl (local.get $k) (i32.const 52))))

  ;; Writes the second class's share for each score, $shift further on. It takes two rows at a time.
  (func (export "logistic") (param $from i32) (param $to i32) (param $shift i32)
    (loop $rows
      (v128.store (i32.add (local.get $from) (local.get $shift))
        (f64x2.div
          (v128.const f64x2 1 1)
          (f64x2.add (v128.const f64x2 1 1) (call $exp (f64x2.neg (v128.load (local.get $from)))))))
      (br_if $rows (i32.lt_u (local.tee $from (i32.add (local.get $from) (i32.const 16))) (local.get $to)))))

  ;; The same for many classes. A row's scores lie $stride apart, and $shift is also the length of all the scores.
  (func (export "softmax") (param $from i32) (param $to i32) (param $shift i32) (param $stride i32)
    (local $at i32) (local $end i32) (local $largest v128) (local $power v128) (local $total v128)
    (loop $rows
      (local.set $end (i32.add (local.tee $at (local.get $from)) (local.get $shift)))
      (local.set $largest (v128.const f64x2 -inf -inf))
      (loop $class
        (local.set $largest (f64x2.pmax (local.get $largest) (v128.load (local.get $at))))
        (br_if $class (i32.lt_u (local.tee $at (i32.add (local.get $at) (local.get $stride))) (local.get $end))))
      (local.set $at (local.get $from))
      (local.set $total (v128.const f64x2 0 0))
      (loop $class
        (local.set $power (call $exp (f64x2.sub (v128.load (local.get $at)) (local.get $largest))))
        (v128.store (i32.add (local.get $at) (local.get $shift)) (local.get $power))
        (local.set $total (f64x2.add (local.get $total) (local.get $power)))
        (br_if $class (i32.lt_u (local.tee $at (i32.add (local.get $at) (local.get $stride))) (local.get $end))))
      (local.set $end (i32.add (local.get $end) (local.get $shift)))
      (local.set $total (f64x2.div (v128.const f64x2 1 1) (local.get $total)))
      (loop $class
        (v128.store (local.get $at) (f64x2.mul (v128.load (local.get $at)) (local.get $total)))
        (br_if $class (i32.lt_u (local.tee $at (i32.add (local.get $at) (local.get $stride))) (local.get $end))))
      (br_if $rows (i32.lt_u (local.tee $from (i32.add (local.get $from) (i32.const 16))) (local.get $to)))))

  ;; Turns rows' gradients and hessians into sums, in place, and stores their total. A hessian is at least one unit.
  (func (export "quantize")
    (param $from i32) (param $to i32) (param $perGradient f64) (param $perHessian f64) (param $total i32)
    (local $scale v128) (local $sum v128) (local $all v128)
    (local.set $scale (f64x2.replace_lane 1 (f64x2.splat (local.get $perGradient)) (local.get $perHessian)))
    (loop $row
      ;; Rounds as $exp does. The subtraction removes the added number's own bits, and adds the row to the count.
      (local.set $sum
        (i64x2.sub
          (f64x2.add
            (f64x2.pmax (f64x2.mul (v128.load (local.get $from)) (local.get $scale)) (v128.const f64x2 -inf 1))
            (v128.const f64x2 0x1.8p52 0x1.8p52))
          (v128.const i64x2 0x4338000000000000 0x4337ffc000000000)))
      (v128.store (local.get $from) (local.get $sum))
      (local.set $all (i64x2.add (local.get $all) (local.get $sum)))
      (br_if $row (i32.lt_u (local.tee $from (i32.add (local.get $from) (i32.const 16))) (local.get $to))))
    (v128.store (local.get $total) (local.get $all)))

  ;; Brings scattered rows' sums and bins into the cache. In a loop this short, many more of the waits overlap.
  ;; The result means nothing, but without it the reads could be left out.
  (func (export "fetch") (param $from i32) (param $to i32) (param $sums i32) (param $bins i32) (param $stride i32)
    (result i32)
    (local $row i32) (local $at i32) (local $all i32)
    (loop $next
      (local.set $row (i32.load16_u (local.get $from)))
      (local.set $at (i32.add (local.get $bins) (i32.mul (local.get $row) (local.get $stride))))
      (local.set $all
        (i32.or
          (i32.or (local.get $all) (i32.load8_u (i32.add (local.get $sums) (i32.shl (local.get $row) (i32.const 4)))))
          (i32.or (i32.load8_u (local.get $at)) (i32.load8_u (i32.add (local.get $at) (local.get $stride))))))
      (br_if $next (i32.lt_u (local.tee $from (i32.add (local.get $from) (i32.const 2))) (local.get $to))))
    (local.get $all))

  ;; Adds rows to four columns of a histogram, which start at $a to $d and together fit the fastest cache.
  ;; A row's four bins are side by side, and the rows $stride apart.
  (func (export "fillFour")
    (param $from i32) (param $to i32) (param $sums i32) (param $bins i32) (param $stride i32)
    (param $a i32) (param $b i32) (param $c i32) (param $d i32)
    (local $row i32) (local $four i32) (local $at i32) (local $sum v128)
    (loop $next
      (local.set $row (i32.load16_u (local.get $from)))
      (local.set $sum (v128.load (i32.add (local.get $sums) (i32.shl (local.get $row) (i32.const 4)))))
      (local.set $four (i32.add (local.get $bins) (i32.mul (local.get $row) (local.get $stride))))
      (local.set $at (i32.add (local.get $a) (i32.shl (i32.load8_u offset=0 (local.get $four)) (i32.const 4))))
      (v128.store (local.get $at) (i64x2.add (v128.load (local.get $at)) (local.get $sum)))
      (local.set $at (i32.add (local.get $b) (i32.shl (i32.load8_u offset=1 (local.get $four)) (i32.const 4))))
      (v128.store (local.get $at) (i64x2.add (v128.load (local.get $at)) (local.get $sum)))
      (local.set $at (i32.add (local.get $c) (i32.shl (i32.load8_u offset=2 (local.get $four)) (i32.const 4))))
      (v128.store (local.get $at) (i64x2.add (v128.load (local.get $at)) (local.get $sum)))
      (local.set $at (i32.add (local.get $d) (i32.shl (i32.load8_u offset=3 (local.get $four)) (i32.const 4))))
      (v128.store (local.get $at) (i64x2.add (v128.load (local.get $at)) (local.get $sum)))
      (br_if $next (i32.lt_u (local.tee $from (i32.add (local.get $from) (i32.const 2))) (local.get $to)))))

  ;; The same for one column whose bins take two bytes.
  (func (export "fillWide") (param $from i32) (param $to i32) (param $sums i32) (param $bins i32) (param $column i32)
    (local $row i32) (local $at i32)
    (loop $next
      (local.set $row (i32.load16_u (local.get $from)))
      (local.set $at
        (i32.add
          (local.get $column)
          (i32.shl (i32.load16_u (i32.add (local.get $bins) (i32.shl (local.get $row) (i32.const 1)))) (i32.const 4))))
      (v128.store (local.get $at)
        (i64x2.add
          (v128.load (local.get $at))
          (v128.load (i32.add (local.get $sums) (i32.shl (local.get $row) (i32.const 4))))))
      (br_if $next (i32.lt_u (local.tee $from (i32.add (local.get $from) (i32.const 2))) (local.get $to)))))

  ;; Adds up a stretch of the histograms that $lanes lanes have filled, $stride apart, into $target, and empties them.
  (func (export "collect") (param $from i32) (param $to i32) (param $lanes i32) (param $stride i32) (param $target i32)
    (local $at i32) (local $left i32) (local $sum v128)
    (loop $bin
      (local.set $at (local.get $from))
      (local.set $left (local.get $lanes))
      (local.set $sum (v128.const i64x2 0 0))
      (loop $lane
        (local.set $sum (i64x2.add (local.get $sum) (v128.load (local.get $at))))
        (v128.store (local.get $at) (v128.const i64x2 0 0))
        (local.set $at (i32.add (local.get $at) (local.get $stride)))
        (br_if $lane (local.tee $left (i32.sub (local.get $left) (i32.const 1)))))
      (v128.store (local.get $target) (local.get $sum))
      (local.set $target (i32.add (local.get $target) (i32.const 16)))
      (br_if $bin (i32.lt_u (local.tee $from (i32.add (local.get $from) (i32.const 16))) (local.get $to)))))

  ;; Takes a child's bins from its parent's, which leaves its sibling's.
  (func (export "subtract") (param $from i32) (param $to i32) (param $child i32)
    (loop $bin
      (v128.store (local.get $from) (i64x2.sub (v128.load (local.get $from)) (v128.load (local.get $child))))
      (local.set $child (i32.add (local.get $child) (i32.const 16)))
      (br_if $bin (i32.lt_u (local.tee $from (i32.add (local.get $from) (i32.const 16))) (local.get $to)))))

  ;; The best cut of a column's bins, whose first side starts with the sum at $start. Returns what it gains, or $best if
  ;; none gains more; and stores the place of that side's last bin at $found.
  ;; With G and H for the node, and g and h for the first side, a cut gains (g - h G / H)² H / (h (H - h)).
  (func (export "scan")
    (param $from i32) (param $to i32) (param $start i32) (param $gradient f64) (param $hessian f64)
    (param $leastRows i32) (param $mostRows i32) (param $leastHessian f64) (param $best f64) (param $found i32)
    (result f64)
    (local $g i64) (local $packed i64) (local $rows i32)
    (local $mean f64) (local $bar f64) (local $h f64) (local $rest f64) (local $excess f64)
    (local.set $g (i64.load (local.get $start)))
    (local.set $packed (i64.load offset=8 (local.get $start)))
    (local.set $mean (f64.div (local.get $gradient) (local.get $hessian)))
    ;; Rounding must not decide a tie, so a cut has to pass the best by a margin.
    (local.set $bar (f64.div (f64.mul (local.get $best) (f64.const 1.0000000001)) (local.get $hessian)))
    (block $done
      (loop $bin
        (local.set $g (i64.add (local.get $g) (i64.load (local.get $from))))
        (local.set $packed (i64.add (local.get $packed) (i64.load offset=8 (local.get $from))))
        (local.set $h (f64.convert_i64_s (i64.and (local.get $packed) (i64.const 0x3fffffffff))))
        (local.set $rest (f64.sub (local.get $hessian) (local.get $h)))
        (local.set $excess (f64.sub (f64.convert_i64_s (local.get $g)) (f64.mul (local.get $h) (local.get $mean))))
        (local.set $excess (f64.mul (local.get $excess) (local.get $excess)))
        (if (f64.gt (local.get $excess) (f64.mul (local.get $bar) (f64.mul (local.get $h) (local.get $rest))))
          (then
            (local.set $rows (i32.wrap_i64 (i64.shr_u (local.get $packed) (i64.const 38))))
            (br_if $done (i32.gt_s (local.get $rows) (local.get $mostRows)))
            (br_if $done (f64.lt (local.get $rest) (local.get $leastHessian)))
            (if (i32.and (i32.ge_s (local.get $rows) (local.get $leastRows)) (f64.ge (local.get $h) (local.get $leastHessian)))
              (then
                (local.set $bar (f64.div (local.get $excess) (f64.mul (local.get $h) (local.get $rest))))
                (local.set $best (f64.mul (local.get $bar) (local.get $hessian)))
                (local.set $bar (f64.mul (local.get $bar) (f64.const 1.0000000001)))
                (i32.store (local.get $found) (local.get $from))))))
        (br_if $bin (i32.lt_u (local.tee $from (i32.add (local.get $from) (i32.const 16))) (local.get $to)))))
    (local.get $best))

  ;; Copies rows to a list of the same length at $first, by the side of each one's bin: 0 or 1, in the table at $sides.
  ;; The first side fills it from the front and the second from the back. Returns the place where they meet.
  ;; A bin takes one byte, or two if $isWide. Each row is written to both ends, which spares a branch.
  (func (export "partition")
    (param $from i32) (param $to i32) (param $first i32) (param $bins i32) (param $isWide i32) (param $sides i32)
    (result i32)
    (local $second i32) (local $mask i32) (local $row i32) (local $step i32)
    (local.set $mask (select (i32.const 0xffff) (i32.const 0xff) (local.get $isWide)))
    (local.set $second
      (i32.add (local.get $first) (i32.sub (i32.sub (local.get $to) (local.get $from)) (i32.const 2))))
    (loop $next
      (local.set $row (i32.load16_u (local.get $from)))
      (local.set $step
        (i32.shl
          (i32.load8_u
            (i32.add
              (local.get $sides)
              (i32.and
                (i32.load16_u (i32.add (local.get $bins) (i32.shl (local.get $row) (local.get $isWide))))
                (local.get $mask))))
          (i32.const 1)))
      (i32.store16 (local.get $first) (local.get $row))
      (i32.store16 (local.get $second) (local.get $row))
      (local.set $first (i32.add (local.get $first) (i32.xor (local.get $step) (i32.const 2))))
      (local.set $second (i32.sub (local.get $second) (local.get $step)))
      (br_if $next (i32.lt_u (local.tee $from (i32.add (local.get $from) (i32.const 2))) (local.get $to))))
    (local.get $first))

  ;; Adds a leaf's $step to its rows' scores. Returns their squared error about its $mean: the sum of (g - h mean)² / h.
  (func (export "settle")
    (param $from i32) (param $to i32) (param $sums i32) (param $scores i32) (param $mean f64) (param $step f64)
    (result f64)
    (local $row i32) (local $at i32) (local $h f64) (local $excess f64) (local $squares f64)
    (loop $next
      (local.set $row (i32.load16_u (local.get $from)))
      (local.set $at (i32.add (local.get $scores) (i32.shl (local.get $row) (i32.const 3))))
      (f64.store (local.get $at) (f64.add (f64.load (local.get $at)) (local.get $step)))
      (local.set $at (i32.add (local.get $sums) (i32.shl (local.get $row) (i32.const 4))))
      (local.set $h (f64.convert_i64_s (i64.and (i64.load offset=8 (local.get $at)) (i64.const 0x3fffffffff))))
      (local.set $excess
        (f64.sub (f64.convert_i64_s (i64.load (local.get $at))) (f64.mul (local.get $h) (local.get $mean))))
      (local.set $squares
        (f64.add (local.get $squares) (f64.div (f64.mul (local.get $excess) (local.get $excess)) (local.get $h))))
      (br_if $next (i32.lt_u (local.tee $from (i32.add (local.get $from) (i32.const 2))) (local.get $to))))
    (local.get $squares)))
