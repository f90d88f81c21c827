; needs: divide
; Unsigned division at any multiple of 64 bits: long division, with one limb of the quotient to a step.

; long_divide returns the quotient and remainder of n by divisor.
define { $I, $I } @long_divide($I %n, $I %divisor) {
entry:
  ; Both operands are scaled until the divisor's top bit is set: n by the odd bits here, and by a limb at each step.
  %shift = call $I @llvm.ctlz($I %divisor, i1 false)
  %normal = shl $I %divisor, %shift
  %d = zext $I %normal to $Longer
  %d.lowered = lshr $I %normal, $below_top_limb
  %d.top = trunc $I %d.lowered to i64
  %v = call i64 @reciprocal(i64 %d.top)
  %shift.32 = trunc $I %shift to i32
  %limbs = lshr i32 %shift.32, 6
  %odd.32 = and i32 %shift.32, 63
  %odd = zext i32 %odd.32 to $Longer
  %n.longer = zext $I %n to $Longer
  %start = shl $Longer %n.longer, %odd
  br label %estimate

estimate:
  %left = phi i32 [ %limbs, %entry ], [ %left.next, %subtract ]
  %part = phi $Longer [ %start, %entry ], [ %part.next, %subtract ]
  %q.before = phi $I [ 0, %entry ], [ %q, %subtract ]
  %part.lowered = lshr $Longer %part, $below_top_limb
  %top = trunc $Longer %part.lowered to i128
  %high = call i64 @high(i128 %top)
  %low = trunc i128 %top to i64
  %step = call { i64, i64 } @two_by_one(i64 %high, i64 %low, i64 %d.top, i64 %v)
  %step.q = extractvalue { i64, i64 } %step, 0
  %fits = icmp ult i64 %high, %d.top
  %guess = select i1 %fits, i64 %step.q, i64 -1
  %guess.longer = zext i64 %guess to $Longer
  %guess.taken = mul $Longer %d, %guess.longer
  br label %correct

correct: ; the guess is at most two too large
  %digit = phi i64 [ %guess, %estimate ], [ %digit.less, %correct ]
  %taken = phi $Longer [ %guess.taken, %estimate ], [ %taken.less, %correct ]
  %digit.less = sub i64 %digit, 1
  %taken.less = sub $Longer %taken, %d
  %too.large = icmp ugt $Longer %taken, %part
  br i1 %too.large, label %correct, label %subtract

subtract:
  %rest = sub $Longer %part, %taken
  %q.raised = shl $I %q.before, 64
  %digit.wide = zext i64 %digit to $I
  %q = or $I %q.raised, %digit.wide
  %part.next = shl $Longer %rest, 64
  %left.next = sub i32 %left, 1
  %more = icmp ne i32 %left, 0
  br i1 %more, label %estimate, label %done

done:
  %r.scaled = trunc $Longer %rest to $I
  %r = lshr $I %r.scaled, %shift
  %with.q = insertvalue { $I, $I } poison, $I %q, 0
  %both = insertvalue { $I, $I } %with.q, $I %r, 1
  ret { $I, $I } %both
}
