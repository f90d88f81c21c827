; needs: divide
; Unsigned division at any multiple of 64 bits: long division, with one limb of the quotient to a step.

; long_divide returns the quotient and remainder of n by divisor.
define { $I, $I } @long_divide($I %n, $I %divisor) {
entry:
  ; Both operands are scaled until the divisor's top bit is set: n by the odd bits here, and by a limb at each step.
  ; What is left of n then has one limb more than its type, which is kept apart as the overflow.
  %shift = call $I @llvm.ctlz($I %divisor, i1 false)
  %d = shl $I %divisor, %shift
  %d.top = call i64 @top_limb($I %d)
  %d.raised = shl $I %d, 64
  %d.tail = lshr $I %d.raised, 64
  %v = call i64 @reciprocal(i64 %d.top)
  %shift.64 = trunc $I %shift to i64
  %limbs = lshr i64 %shift.64, 6
  %n.top = call i64 @top_limb($I %n)
  %start.overflow = call i64 @llvm.fshl(i64 0, i64 %n.top, i64 %shift.64)
  %odd = and $I %shift, 63
  %start = shl $I %n, %odd
  br label %estimate

estimate:
  %left = phi i64 [ %limbs, %entry ], [ %left.next, %advance ]
  %overflow = phi i64 [ %start.overflow, %entry ], [ %overflow.next, %advance ]
  %part = phi $I [ %start, %entry ], [ %part.next, %advance ]
  %q.before = phi $I [ 0, %entry ], [ %q, %advance ]
  %part.top = call i64 @top_limb($I %part)
  %step = call { i64, i64 } @two_by_one(i64 %overflow, i64 %part.top, i64 %d.top, i64 %v)
  %step.q = extractvalue { i64, i64 } %step, 0
  %fits = icmp ult i64 %overflow, %d.top
  %guess = select i1 %fits, i64 %step.q, i64 -1

  ; Take away guess * d: the top limb's share from the two top limbs, and then the tail's.
  %top = call i128 @join(i64 %overflow, i64 %part.top)
  %top.taken = call i128 @product(i64 %guess, i64 %d.top)
  %top.rest = sub i128 %top, %top.taken
  %part.raised = shl $I %part, 64
  %top.low = zext i128 %top.rest to $I
  %lessened = call $I @llvm.fshr($I %top.low, $I %part.raised, $I 64)
  %guess.wide = zext i64 %guess to $I
  %tail.taken = mul $I %d.tail, %guess.wide
  %first.rest = sub $I %lessened, %tail.taken
  %borrows = icmp ult $I %lessened, %tail.taken
  %borrow = zext i1 %borrows to i64
  %top.high = call i64 @high(i128 %top.rest)
  %first.debt = sub i64 %top.high, %borrow
  br label %check

check: ; the guess is at most two too large
  %digit = phi i64 [ %guess, %estimate ], [ %digit.less, %add.back ]
  %rest = phi $I [ %first.rest, %estimate ], [ %rest.more, %add.back ]
  %debt = phi i64 [ %first.debt, %estimate ], [ %debt.less, %add.back ]
  %negative = icmp slt i64 %debt, 0
  br i1 %negative, label %add.back, label %advance

add.back:
  %digit.less = sub i64 %digit, 1
  %rest.more = add $I %rest, %d
  %carries = icmp ult $I %rest.more, %d
  %carry = zext i1 %carries to i64
  %debt.less = add i64 %debt, %carry
  br label %check

advance:
  %q.raised = shl $I %q.before, 64
  %digit.wide = zext i64 %digit to $I
  %q = or $I %q.raised, %digit.wide
  %overflow.next = call i64 @top_limb($I %rest)
  %part.next = shl $I %rest, 64
  %left.next = sub i64 %left, 1
  %more = icmp ne i64 %left, 0
  br i1 %more, label %estimate, label %done

done:
  %r = lshr $I %rest, %shift
  %with.q = insertvalue { $I, $I } poison, $I %q, 0
  %both = insertvalue { $I, $I } %with.q, $I %r, 1
  ret { $I, $I } %both
}

define i64 @top_limb($I %x) alwaysinline {
  %lowered = lshr $I %x, $below_top_limb
  %limb = trunc $I %lowered to i64
  ret i64 %limb
}
