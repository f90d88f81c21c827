; Unsigned 128-bit division by multiplication with a reciprocal. A limb is 64 bits.

; What dividing by one limb needs: the divisor shifted until its top bit is set, the reciprocal of that, and the shift.
%prepared = type { i64, i64, i64 }

define i128 @join(i64 %high, i64 %low) alwaysinline {
  %wide.high = zext i64 %high to i128
  %wide.low = zext i64 %low to i128
  %raised = shl i128 %wide.high, 64
  %both = or i128 %raised, %wide.low
  ret i128 %both
}

define i64 @high(i128 %x) alwaysinline {
  %lowered = lshr i128 %x, 64
  %limb = trunc i128 %lowered to i64
  ret i64 %limb
}

define i128 @product(i64 %x, i64 %y) alwaysinline {
  %wide.x = zext i64 %x to i128
  %wide.y = zext i64 %y to i128
  %product = mul i128 %wide.x, %wide.y
  ret i128 %product
}

; reciprocal returns floor((2^128 - 1) / d) - 2^64 for a d whose top bit is set. Any other d is harmless.
define i64 @reciprocal(i64 %d) alwaysinline {
  ; seed = 2^95/d * (1 - e). The factor 2^63 * (1 - 2^-20) keeps e in (0, 2^-19) if the division is within 4 ulp.
  %d.high = lshr i64 %d, 32
  %d.top = trunc i64 %d.high to i32
  %d.float = uitofp i32 %d.top to float
  %inverse = fdiv afn float 1.0, %d.float
  %scaled = fmul float %inverse, 0x43DFFFFE00000000
  %seed.32 = fptoui float %scaled to i32
  %seed = zext i32 %seed.32 to i64

  ; 1/(1 - e) = 1 + e + e^2 + e^3, to within 2^-76. The terms are in units of 2^-82, and each is rounded down.
  %nearly.one = call i128 @product(i64 %d, i64 %seed)
  %shortfall = sub i128 u0x800000000000000000000000, %nearly.one
  %e.wide = lshr i128 %shortfall, 13
  %e = trunc i128 %e.wide to i64
  %square = call i128 @product(i64 %e, i64 %e)
  %square.high = call i64 @high(i128 %square)
  %e2 = lshr i64 %square.high, 18
  %e.short = lshr i64 %e, 32
  %e2.short = lshr i64 %e2, 18
  %cube = mul i64 %e.short, %e2.short
  %e3 = lshr i64 %cube, 32
  %e23 = add i64 %e2, %e3
  %series = add i64 %e, %e23
  %gain.fine = call i128 @product(i64 %series, i64 %seed)
  %gain.wide = lshr i128 %gain.fine, 49
  %gain = trunc i128 %gain.wide to i64
  %start = shl i64 %seed, 33
  %v = add i64 %start, %gain

  ; v is right or one too small. What is left of 2^128 - 1 tells which.
  %vd = call i128 @product(i64 %v, i64 %d)
  %leading = call i128 @join(i64 %d, i64 0)
  %taken = add i128 %vd, %leading
  %left = xor i128 %taken, -1
  %d.wide = zext i64 %d to i128
  %too.small = icmp uge i128 %left, %d.wide
  %step = zext i1 %too.small to i64
  %exact = add i64 %v, %step
  ret i64 %exact
}

; prepare does the part of a division that depends on the divisor alone. It has no branch and zero is harmless, so it
; can leave a loop.
define %prepared @prepare(i64 %divisor) alwaysinline {
  %shift = call i64 @llvm.ctlz(i64 %divisor, i1 true)
  %d = shl i64 %divisor, %shift
  %v = call i64 @reciprocal(i64 %d)
  %with.d = insertvalue %prepared poison, i64 %d, 0
  %with.v = insertvalue %prepared %with.d, i64 %v, 1
  %all = insertvalue %prepared %with.v, i64 %shift, 2
  ret %prepared %all
}

; two_by_one returns the quotient and remainder of high:low by d, where high < d and v is the reciprocal of d.
; The method is Moller and Granlund's.
define { i64, i64 } @two_by_one(i64 %high, i64 %low, i64 %d, i64 %v) alwaysinline {
  %n = call i128 @join(i64 %high, i64 %low)
  %scaled = call i128 @product(i64 %high, i64 %v)
  %estimate = add i128 %scaled, %n
  %fraction = trunc i128 %estimate to i64
  %whole = call i64 @high(i128 %estimate)
  %q0 = add i64 %whole, 1
  %taken = mul i64 %q0, %d
  %r0 = sub i64 %low, %taken

  %overshot = icmp ugt i64 %r0, %fraction
  %r0.back = add i64 %r0, %d
  %q1 = select i1 %overshot, i64 %whole, i64 %q0
  %r1 = select i1 %overshot, i64 %r0.back, i64 %r0

  %short = icmp uge i64 %r1, %d
  %q1.on = add i64 %q1, 1
  %r1.on = sub i64 %r1, %d
  %q = select i1 %short, i64 %q1.on, i64 %q1
  %r = select i1 %short, i64 %r1.on, i64 %r1
  %with.q = insertvalue { i64, i64 } poison, i64 %q, 0
  %both = insertvalue { i64, i64 } %with.q, i64 %r, 1
  ret { i64, i64 } %both
}

; divide_by_limb returns the quotient and remainder of n by a divisor, given what prepare made of it.
define { i128, i128 } @divide_by_limb(i128 %n, i64 %divisor, %prepared %p) alwaysinline {
entry:
  %d = extractvalue %prepared %p, 0
  %v = extractvalue %prepared %p, 1
  %shift = extractvalue %prepared %p, 2
  %n.high = call i64 @high(i128 %n)
  %n.low = trunc i128 %n to i64
  %middle = call i64 @llvm.fshl(i64 %n.high, i64 %n.low, i64 %shift)
  %bottom = shl i64 %n.low, %shift
  ; Modular arithmetic, the commonest use, has quotients of one limb.
  %two.limbs = icmp uge i64 %n.high, %divisor
  br i1 %two.limbs, label %upper, label %lower

upper:
  %top = call i64 @llvm.fshl(i64 0, i64 %n.high, i64 %shift)
  %first = call { i64, i64 } @two_by_one(i64 %top, i64 %middle, i64 %d, i64 %v)
  %first.q = extractvalue { i64, i64 } %first, 0
  %first.r = extractvalue { i64, i64 } %first, 1
  br label %lower

lower:
  %q.high = phi i64 [ 0, %entry ], [ %first.q, %upper ]
  %carried = phi i64 [ %middle, %entry ], [ %first.r, %upper ]
  %second = call { i64, i64 } @two_by_one(i64 %carried, i64 %bottom, i64 %d, i64 %v)
  %q.low = extractvalue { i64, i64 } %second, 0
  %r.shifted = extractvalue { i64, i64 } %second, 1
  %r.low = lshr i64 %r.shifted, %shift
  %q = call i128 @join(i64 %q.high, i64 %q.low)
  %r = zext i64 %r.low to i128
  %with.q = insertvalue { i128, i128 } poison, i128 %q, 0
  %both = insertvalue { i128, i128 } %with.q, i128 %r, 1
  ret { i128, i128 } %both
}

; divide returns the quotient and remainder of n by any divisor.
define { i128, i128 } @divide(i128 %n, i128 %divisor) {
entry:
  %high = call i64 @high(i128 %divisor)
  %low = trunc i128 %divisor to i64
  %is.limb = icmp eq i64 %high, 0
  %shift = call i64 @llvm.ctlz(i64 %high, i1 false)
  %top = call i64 @llvm.fshl(i64 %high, i64 %low, i64 %shift)
  %leading = select i1 %is.limb, i64 %low, i64 %top
  %p = call %prepared @prepare(i64 %leading)
  br i1 %is.limb, label %by.limb, label %by.two

by.limb:
  %result = call { i128, i128 } @divide_by_limb(i128 %n, i64 %low, %prepared %p)
  ret { i128, i128 } %result

by.two:
  ; Dividing by the leading 64 bits gives the quotient or one more. Halving n keeps that division in range.
  %v = extractvalue %prepared %p, 1
  %half = lshr i128 %n, 1
  %half.high = call i64 @high(i128 %half)
  %half.low = trunc i128 %half to i64
  %step = call { i64, i64 } @two_by_one(i64 %half.high, i64 %half.low, i64 %top, i64 %v)
  %scaled = extractvalue { i64, i64 } %step, 0
  %unscale = sub i64 63, %shift
  %estimate = lshr i64 %scaled, %unscale
  %positive = icmp ne i64 %estimate, 0
  %margin = zext i1 %positive to i64
  %under = sub i64 %estimate, %margin
  %q0 = zext i64 %under to i128
  %taken = mul i128 %q0, %divisor
  %r0 = sub i128 %n, %taken
  %short = icmp uge i128 %r0, %divisor
  %r0.on = sub i128 %r0, %divisor
  %r = select i1 %short, i128 %r0.on, i128 %r0
  %missing = zext i1 %short to i64
  %q.low = add i64 %under, %missing
  %q = zext i64 %q.low to i128
  %with.q = insertvalue { i128, i128 } poison, i128 %q, 0
  %both = insertvalue { i128, i128 } %with.q, i128 %r, 1
  ret { i128, i128 } %both
}
