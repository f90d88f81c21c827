; needs: float quad_bits
; Correctly rounded arithmetic on fp128.

; stand_in returns a double of the same sign and class as x: zero, one, infinity or NaN. With those the hardware
; answers every special case.
define double @stand_in(fp128 %x) alwaysinline {
  %magnitude = call i128 @magnitude(fp128 %x)
  %is.zero = icmp eq i128 %magnitude, 0
  %is.finite = icmp ult i128 %magnitude, $infinity_bits
  %is.nan = call i1 @is_nan(fp128 %x)
  %if.finite = select i1 %is.zero, double 0.0, double 1.0
  %otherwise = select i1 %is.nan, double 0x7FF8000000000000, double 0x7FF0000000000000
  %size = select i1 %is.finite, double %if.finite, double %otherwise
  %negated = fneg double %size
  %negative = call i1 @is_negative(fp128 %x)
  %result = select i1 %negative, double %negated, double %size
  ret double %result
}

; are_ordinary reports whether x and y are both finite and not zero.
define i1 @are_ordinary(fp128 %x, fp128 %y) alwaysinline {
  %x.size = call i128 @magnitude(fp128 %x)
  %y.size = call i128 @magnitude(fp128 %y)
  %larger = call i128 @llvm.umax(i128 %x.size, i128 %y.size)
  %finite = icmp ult i128 %larger, $infinity_bits
  %smaller = call i128 @llvm.umin(i128 %x.size, i128 %y.size)
  %nonzero = icmp ne i128 %smaller, 0
  %ordinary = and i1 %finite, %nonzero
  ret i1 %ordinary
}

define i1 @signs_differ(fp128 %x, fp128 %y) alwaysinline {
  %x.negative = call i1 @is_negative(fp128 %x)
  %y.negative = call i1 @is_negative(fp128 %y)
  %differ = xor i1 %x.negative, %y.negative
  ret i1 %differ
}

define i128 @with_sticky(i128 %m, i1 %inexact) alwaysinline {
  %sticky = zext i1 %inexact to i128
  %result = or i128 %m, %sticky
  ret i128 %result
}

define fp128 @add(fp128 %x, fp128 %y) {
entry:
  %x.size = call i128 @magnitude(fp128 %x)
  %y.size = call i128 @magnitude(fp128 %y)
  %swap = icmp ult i128 %x.size, %y.size
  %major = select i1 %swap, fp128 %y, fp128 %x
  %minor = select i1 %swap, fp128 %x, fp128 %y
  %field = call i32 @exponent_field(fp128 %major)
  %is.finite = icmp ne i32 %field, $exponent_ones
  br i1 %is.finite, label %finite, label %special

special:
  %x.class = call double @stand_in(fp128 %x)
  %y.class = call double @stand_in(fp128 %y)
  %class = fadd double %x.class, %y.class
  %answer = call fp128 @from_double(double %class)
  ret fp128 %answer

finite:
  %major.m = call i128 @significand(fp128 %major)
  %minor.m = call i128 @significand(fp128 %minor)
  %major.n = call i32 @unit(fp128 %major)
  %minor.n = call i32 @unit(fp128 %minor)
  %major.guarded = shl i128 %major.m, 14
  %minor.guarded = shl i128 %minor.m, 14
  %gap = sub i32 %major.n, %minor.n
  %aligned = call i128 @shift_sticky(i128 %minor.guarded, i32 %gap)
  %subtract = call i1 @signs_differ(fp128 %x, fp128 %y)
  %sum = add i128 %major.guarded, %aligned
  %difference = sub i128 %major.guarded, %aligned
  %m = select i1 %subtract, i128 %difference, i128 %sum
  %n = sub i32 %major.n, 14
  %same.size = icmp eq i128 %x.size, %y.size
  %cancels = and i1 %subtract, %same.size
  %major.negative = call i1 @is_negative(fp128 %major)
  %negative = select i1 %cancels, i1 false, i1 %major.negative
  %result = call fp128 @pack(i1 %negative, i128 %m, i32 %n)
  ret fp128 %result
}

define fp128 @subtract(fp128 %x, fp128 %y) alwaysinline {
  %negated = fneg fp128 %y
  %result = call fp128 @add(fp128 %x, fp128 %negated)
  ret fp128 %result
}

; exact_product returns m, of 254 or 255 bits, and n such that |x * y| is m * 2^n. Both must be ordinary.
define { i256, i32 } @exact_product(fp128 %x, fp128 %y) alwaysinline {
  %x.parts = call { i128, i32 } @unpack(fp128 %x)
  %y.parts = call { i128, i32 } @unpack(fp128 %y)
  %x.m = extractvalue { i128, i32 } %x.parts, 0
  %y.m = extractvalue { i128, i32 } %y.parts, 0
  %x.n = extractvalue { i128, i32 } %x.parts, 1
  %y.n = extractvalue { i128, i32 } %y.parts, 1
  %x.raised = shl i128 %x.m, 15
  %y.raised = shl i128 %y.m, 14
  %x.wide = zext i128 %x.raised to i256
  %y.wide = zext i128 %y.raised to i256
  %m = mul i256 %x.wide, %y.wide
  %sum = add i32 %x.n, %y.n
  %n = sub i32 %sum, 29
  %with.m = insertvalue { i256, i32 } poison, i256 %m, 0
  %both = insertvalue { i256, i32 } %with.m, i32 %n, 1
  ret { i256, i32 } %both
}

; pack_wide is pack for an m that is zero or has at least 243 bits.
define fp128 @pack_wide(i1 %negative, i256 %m, i32 %n) alwaysinline {
  %lowered = lshr i256 %m, 128
  %upper = trunc i256 %lowered to i128
  %lower = trunc i256 %m to i128
  %inexact = icmp ne i128 %lower, 0
  %short = call i128 @with_sticky(i128 %upper, i1 %inexact)
  %short.n = add i32 %n, 128
  %result = call fp128 @pack(i1 %negative, i128 %short, i32 %short.n)
  ret fp128 %result
}

define fp128 @special_product(fp128 %x, fp128 %y) {
  %x.class = call double @stand_in(fp128 %x)
  %y.class = call double @stand_in(fp128 %y)
  %class = fmul double %x.class, %y.class
  %answer = call fp128 @from_double(double %class)
  ret fp128 %answer
}

define fp128 @multiply(fp128 %x, fp128 %y) {
entry:
  %is.ordinary = call i1 @are_ordinary(fp128 %x, fp128 %y)
  br i1 %is.ordinary, label %ordinary, label %special

special:
  %answer = call fp128 @special_product(fp128 %x, fp128 %y)
  ret fp128 %answer

ordinary:
  %product = call { i256, i32 } @exact_product(fp128 %x, fp128 %y)
  %m = extractvalue { i256, i32 } %product, 0
  %n = extractvalue { i256, i32 } %product, 1
  %negative = call i1 @signs_differ(fp128 %x, fp128 %y)
  %result = call fp128 @pack_wide(i1 %negative, i256 %m, i32 %n)
  ret fp128 %result
}

; align is shift_sticky for 256 bits.
define i256 @align(i256 %x, i32 %amount) alwaysinline {
  %limited = call i32 @llvm.umin(i32 %amount, i32 255)
  %n = zext i32 %limited to i256
  %kept = lshr i256 %x, %n
  %trailing = call i256 @llvm.cttz(i256 %x, i1 false)
  %inexact = icmp ult i256 %trailing, %n
  %sticky = zext i1 %inexact to i256
  %result = or i256 %kept, %sticky
  ret i256 %result
}

define fp128 @fma(fp128 %x, fp128 %y, fp128 %z) {
entry:
  %factors.ordinary = call i1 @are_ordinary(fp128 %x, fp128 %y)
  %z.field = call i32 @exponent_field(fp128 %z)
  %z.finite = icmp ne i32 %z.field, $exponent_ones
  %is.finite = and i1 %factors.ordinary, %z.finite
  br i1 %is.finite, label %finite, label %special

special:
  %class = call fp128 @special_product(fp128 %x, fp128 %y)
  %answer = call fp128 @add(fp128 %class, fp128 %z)
  ret fp128 %answer

finite:
  %product = call { i256, i32 } @exact_product(fp128 %x, fp128 %y)
  %p.m = extractvalue { i256, i32 } %product, 0
  %p.n = extractvalue { i256, i32 } %product, 1
  %p.negative = call i1 @signs_differ(fp128 %x, fp128 %y)
  ; A subnormal or zero z needs no normalising: what aligning to it loses is far below the last place of any fp128.
  %z.significand = call i128 @significand(fp128 %z)
  %z.wide = zext i128 %z.significand to i256
  %z.m = shl i256 %z.wide, 142
  %z.unit = call i32 @unit(fp128 %z)
  %z.n = sub i32 %z.unit, 142
  %z.negative = call i1 @is_negative(fp128 %z)

  %swap = icmp slt i32 %p.n, %z.n
  %first = select i1 %swap, i256 %z.m, i256 %p.m
  %unaligned = select i1 %swap, i256 %p.m, i256 %z.m
  %first.negative = select i1 %swap, i1 %z.negative, i1 %p.negative
  %n = call i32 @llvm.smax(i32 %p.n, i32 %z.n)
  %lesser.n = call i32 @llvm.smin(i32 %p.n, i32 %z.n)
  %gap = sub i32 %n, %lesser.n
  %second = call i256 @align(i256 %unaligned, i32 %gap)

  %subtract = xor i1 %p.negative, %z.negative
  %sum = add i256 %first, %second
  %difference = sub i256 %first, %second
  %borrows = icmp slt i256 %difference, 0
  %distance = call i256 @llvm.abs(i256 %difference, i1 false)
  %m = select i1 %subtract, i256 %distance, i256 %sum
  %flips = and i1 %subtract, %borrows
  %sign = xor i1 %first.negative, %flips
  %nonzero = icmp ne i256 %m, 0
  %negative = and i1 %sign, %nonzero

  %any.zeros = call i256 @llvm.ctlz(i256 %m, i1 false)
  %zeros = and i256 %any.zeros, 255
  %normal = shl i256 %m, %zeros
  %zeros.32 = trunc i256 %zeros to i32
  %normal.n = sub i32 %n, %zeros.32
  %result = call fp128 @pack_wide(i1 %negative, i256 %normal, i32 %normal.n)
  ret fp128 %result
}

define fp128 @divide(fp128 %x, fp128 %y) {
entry:
  %is.ordinary = call i1 @are_ordinary(fp128 %x, fp128 %y)
  br i1 %is.ordinary, label %ordinary, label %special

special:
  %x.class = call double @stand_in(fp128 %x)
  %y.class = call double @stand_in(fp128 %y)
  %class = fdiv double %x.class, %y.class
  %answer = call fp128 @from_double(double %class)
  ret fp128 %answer

ordinary:
  %x.parts = call { i128, i32 } @unpack(fp128 %x)
  %y.parts = call { i128, i32 } @unpack(fp128 %y)
  %x.m = extractvalue { i128, i32 } %x.parts, 0
  %y.m = extractvalue { i128, i32 } %y.parts, 0
  %x.n = extractvalue { i128, i32 } %x.parts, 1
  %y.n = extractvalue { i128, i32 } %y.parts, 1
  %x.wide = zext i128 %x.m to i256
  %dividend = shl i256 %x.wide, 116
  %divisor = zext i128 %y.m to i256
  %q.wide = udiv i256 %dividend, %divisor
  %r = urem i256 %dividend, %divisor
  %q = trunc i256 %q.wide to i128
  %inexact = icmp ne i256 %r, 0
  %m = call i128 @with_sticky(i128 %q, i1 %inexact)
  %gap = sub i32 %x.n, %y.n
  %n = sub i32 %gap, 116
  %negative = call i1 @signs_differ(fp128 %x, fp128 %y)
  %result = call fp128 @pack(i1 %negative, i128 %m, i32 %n)
  ret fp128 %result
}

; closer_root is one Newton step, which never goes below the integer square root of n.
define i256 @closer_root(i256 %n, i256 %root) alwaysinline {
  %q = udiv i256 %n, %root
  %sum = add i256 %root, %q
  %mean = lshr i256 %sum, 1
  ret i256 %mean
}

define fp128 @sqrt(fp128 %x) {
entry:
  %x.class = call double @stand_in(fp128 %x)
  %is.ordinary = fcmp oeq double %x.class, 1.0
  br i1 %is.ordinary, label %ordinary, label %special

special:
  %class = call double @llvm.sqrt(double %x.class)
  %answer = call fp128 @from_double(double %class)
  ret fp128 %answer

ordinary: ; x = square * 4^n, where the root of square has 115 bits
  %parts = call { i128, i32 } @unpack(fp128 %x)
  %x.m = extractvalue { i128, i32 } %parts, 0
  %x.n = extractvalue { i128, i32 } %parts, 1
  %odd = and i32 %x.n, 1
  %shift = add i32 %odd, 116
  %twice.n = sub i32 %x.n, %shift
  %n = ashr i32 %twice.n, 1
  %x.wide = zext i128 %x.m to i256
  %shift.wide = zext i32 %shift to i256
  %square = shl i256 %x.wide, %shift.wide

  %lowered = lshr i256 %square, 166
  %top = trunc i256 %lowered to i64
  %top.double = uitofp i64 %top to double
  %top.root = call double @llvm.sqrt(double %top.double)
  %scaled = fmul double %top.root, 2147483648.0
  %seed.64 = fptoui double %scaled to i64
  %seed = zext i64 %seed.64 to i256
  %root.0 = shl i256 %seed, 52
  %root.1 = call i256 @closer_root(i256 %square, i256 %root.0)
  %root.2 = call i256 @closer_root(i256 %square, i256 %root.1)

  ; That is the integer root, or one more.
  %root = trunc i256 %root.2 to i128
  %root.wide = zext i128 %root to i256
  %check = mul i256 %root.wide, %root.wide
  %over = icmp ugt i256 %check, %square
  %excess = zext i1 %over to i128
  %floor = sub i128 %root, %excess
  %inexact = icmp ne i256 %check, %square
  %m = call i128 @with_sticky(i128 %floor, i1 %inexact)
  %result = call fp128 @pack(i1 false, i128 %m, i32 %n)
  ret fp128 %result
}

; rint adds and takes away 2^112, whose last place is 1.
define fp128 @rint(fp128 %x) {
entry:
  %unit = call i32 @unit(fp128 %x)
  %is.whole = icmp sge i32 %unit, 0
  br i1 %is.whole, label %whole, label %fractional

whole:
  %same = call fp128 @canonicalize(fp128 %x)
  ret fp128 %same

fractional:
  %a = call fp128 @llvm.fabs(fp128 %x)
  %shifted = call fp128 @add(fp128 %a, fp128 $two_to_fraction_bits)
  %size = call fp128 @subtract(fp128 %shifted, fp128 $two_to_fraction_bits)
  %result = call fp128 @llvm.copysign(fp128 %size, fp128 %x)
  ret fp128 %result
}

define fp128 @floor(fp128 %x) {
  %nearest = call fp128 @rint(fp128 %x)
  %outcome = call i32 @compare(fp128 %nearest, fp128 %x)
  %above = icmp eq i32 %outcome, 2
  %excess = select i1 %above, fp128 ${2^0}, fp128 zeroinitializer
  %result = call fp128 @subtract(fp128 %nearest, fp128 %excess)
  ret fp128 %result
}

define fp128 @ceil(fp128 %x) alwaysinline {
  %negated = fneg fp128 %x
  %floor = call fp128 @floor(fp128 %negated)
  %result = fneg fp128 %floor
  ret fp128 %result
}

define fp128 @trunc(fp128 %x) alwaysinline {
  %a = call fp128 @llvm.fabs(fp128 %x)
  %floor = call fp128 @floor(fp128 %a)
  %result = call fp128 @llvm.copysign(fp128 %floor, fp128 %x)
  ret fp128 %result
}

; round adds the number just below 1/2. The sum's own rounding carries the ties, and nothing else, to the next integer.
define fp128 @round(fp128 %x) alwaysinline {
  %nudge = call fp128 @llvm.copysign(fp128 0xLFFFFFFFFFFFFFFFF3FFDFFFFFFFFFFFF, fp128 %x)
  %sum = call fp128 @add(fp128 %x, fp128 %nudge)
  %result = call fp128 @trunc(fp128 %sum)
  ret fp128 %result
}
