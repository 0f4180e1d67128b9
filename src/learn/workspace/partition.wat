;; Partitions orders stably, four entries at a time, to the same result as `partitionOrder` in partition.ts.
;; Places and lengths are in bytes. An entry is an instance's number above two flags, of which NEW_VALUE is the lower.
;; A set of lanes is a number of four bits. arena.ts lays out the memory, which starts with two tables of 16 vectors:
;;     0  for each set of lanes, the swizzle that moves them to the front
;;   256  for each set of lanes, NEW_VALUE in just those
;;   512  the sides: a byte for each instance, negative if it goes second
(module
  (import "kernel" "memory" (memory 1))

  ;; The second side will start at $middle. It waits at $held until the first has closed up.
  (func $partitionOrder (param $from i32) (param $middle i32) (param $to i32) (param $held i32)
    (local $at i32) (local $first i32) (local $second i32)
    (local $firstLanes i32) (local $secondLanes i32) (local $newLanes i32)
    (local $firstSum i32) (local $secondSum i32)
    (local $four v128) (local $beyond v128)

    ;; The last step may take in entries past the end. They land behind the real ones, and are put back.
    (local.set $beyond (v128.load (local.get $to)))
    (local.set $at (local.get $from))
    (local.set $first (local.get $from))
    (local.set $second (local.get $held))
    (loop $step
      (local.set $four (v128.load (local.get $at)))
      (local.set $newLanes (i32x4.bitmask (i32x4.shl (local.get $four) (i32.const 31))))
      ;; A side is 1 or -1, so its bits from the second up are all alike.
      (local.set $secondLanes
        (i32.shr_u
          (i32.or
            (i32.or
              (i32.and (i32.load8_u offset=512 (i32.shr_u (i32.load offset=0 (local.get $at)) (i32.const 2))) (i32.const 16))
              (i32.and (i32.load8_u offset=512 (i32.shr_u (i32.load offset=4 (local.get $at)) (i32.const 2))) (i32.const 32)))
            (i32.or
              (i32.and (i32.load8_u offset=512 (i32.shr_u (i32.load offset=8 (local.get $at)) (i32.const 2))) (i32.const 64))
              (i32.and (i32.load8_u offset=512 (i32.shr_u (i32.load offset=12 (local.get $at)) (i32.const 2))) (i32.const 128))))
          (i32.const 4)))
      (local.set $firstLanes (i32.xor (local.get $secondLanes) (i32.const 15)))

      ;; An entry that goes the other way leaves its NEW_VALUE with the next to come this way. Addition does that: the
      ;; flag starts a carry, which runs through the other side's lanes, and out into the next step's sum.
      (local.set $firstSum
        (i32.add
          (i32.add (local.get $secondLanes) (i32.and (local.get $secondLanes) (local.get $newLanes)))
          (i32.shr_u (local.get $firstSum) (i32.const 4))))
      (local.set $secondSum
        (i32.add
          (i32.add (local.get $firstLanes) (i32.and (local.get $firstLanes) (local.get $newLanes)))
          (i32.shr_u (local.get $secondSum) (i32.const 4))))
      (local.set $four
        (v128.or
          (local.get $four)
          (v128.load offset=256
            (i32.shl
              (i32.or
                (i32.and (local.get $firstSum) (local.get $firstLanes))
                (i32.and (local.get $secondSum) (local.get $secondLanes)))
              (i32.const 4)))))

      (v128.store (local.get $first)
        (i8x16.swizzle (local.get $four) (v128.load (i32.shl (local.get $firstLanes) (i32.const 4)))))
      (v128.store (local.get $second)
        (i8x16.swizzle (local.get $four) (v128.load (i32.shl (local.get $secondLanes) (i32.const 4)))))
      (local.set $first (i32.add (local.get $first) (i32.shl (i32.popcnt (local.get $firstLanes)) (i32.const 2))))
      (local.set $second (i32.add (local.get $second) (i32.shl (i32.popcnt (local.get $secondLanes)) (i32.const 2))))
      (br_if $step (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 16))) (local.get $to))))

    (loop $copy
      (v128.store (local.get $middle) (v128.load (local.get $held)))
      (local.set $held (i32.add (local.get $held) (i32.const 16)))
      (br_if $copy (i32.lt_u (local.tee $middle (i32.add (local.get $middle) (i32.const 16))) (local.get $to))))
    (v128.store (local.get $to) (local.get $beyond)))

  ;; The same stretch of $count orders, at least one, which lie $stride apart.
  (func (export "partitionOrders")
    (param $from i32) (param $firstLength i32) (param $length i32) (param $count i32) (param $stride i32) (param $held i32)
    (loop $order
      (call $partitionOrder
        (local.get $from)
        (i32.add (local.get $from) (local.get $firstLength))
        (i32.add (local.get $from) (local.get $length))
        (local.get $held))
      (local.set $from (i32.add (local.get $from) (local.get $stride)))
      (br_if $order (local.tee $count (i32.sub (local.get $count) (i32.const 1))))))

  ;; Gives the entries of a just partitioned order the numbers that renumber.ts describes. For each 32 instances, $ranks
  ;; has a bit for each that went second, and then how many did before them. The second side's numbers start at $base.
  (func (export "renumberOrder") (param $at i32) (param $middle i32) (param $to i32) (param $base i32) (param $ranks i32)
    (local $entry i32) (local $word i32) (local $before i32)
    (loop $step
      (local.set $entry (i32.load (local.get $at)))
      (local.set $word (i32.add (local.get $ranks) (i32.shl (i32.shr_u (local.get $entry) (i32.const 7)) (i32.const 3))))
      (local.set $before
        (i32.shl
          (i32.add
            (i32.load offset=4 (local.get $word))
            (i32.popcnt
              (i32.and
                (i32.load (local.get $word))
                (i32.sub (i32.shl (i32.const 1) (i32.shr_u (local.get $entry) (i32.const 2))) (i32.const 1)))))
          (i32.const 2)))
      (i32.store (local.get $at)
        (select
          (i32.sub (local.get $entry) (local.get $before))
          (i32.or (i32.add (local.get $base) (local.get $before)) (i32.and (local.get $entry) (i32.const 3)))
          (i32.lt_u (local.get $at) (local.get $middle))))
      (br_if $step (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 4))) (local.get $to))))))
