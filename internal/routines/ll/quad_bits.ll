; needs: float
; The fields of fp128, and what needs little more: rounding, comparing and converting.

define i128 @magnitude(fp128 %x) alwaysinline {
  %bits = bitcast fp128 %x to i128
  %magnitude = and i128 %bits, u0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF
  ret i128 %magnitude
}

define i1 @is_nan(fp128 %x) alwaysinline {
  %magnitude = call i128 @magnitude(fp128 %x)
  %nan = icmp ugt i128 %magnitude, $infinity_bits
  ret i1 %nan
}

; shift_sticky shifts x right by any amount, and sets the last bit if that loses a one.
define i128 @shift_sticky(i128 %x, i32 %amount) alwaysinline {
  %limited = call i32 @llvm.umin(i32 %amount, i32 127)
  %n = zext i32 %limited to i128
  %kept = lshr i128 %x, %n
  %back = shl i128 %kept, %n
  %inexact = icmp ne i128 %back, %x
  %sticky = zext i1 %inexact to i128
  %result = or i128 %kept, %sticky
  ret i128 %result
}

; round_fields returns the bits of a positive float with the given number of bits in its fraction, rounded to the
; nearest. The leading bit of m is at its top, and has the biased exponent field.
define i128 @round_fields(i128 %m, i32 %field, i128 %fraction.bits, i32 %infinite.field) alwaysinline {
  %normal.field = call i32 @llvm.smax(i32 %field, i32 1)
  %deficit = sub i32 %normal.field, %field
  %aligned = call i128 @shift_sticky(i128 %m, i32 %deficit)
  %spare = sub i128 127, %fraction.bits
  %kept = lshr i128 %aligned, %spare
  %precision = add i128 %fraction.bits, 1
  %dropped = shl i128 %aligned, %precision
  %odd = and i128 %kept, 1
  %tipped = or i128 %dropped, %odd
  %up = icmp ugt i128 %tipped, u0x80000000000000000000000000000000
  %increment = zext i1 %up to i128

  ; The leading bit adds one to the exponent field, and so does a carry out of the fraction.
  %lower.field = sub i32 %normal.field, 1
  %exponent.wide = zext i32 %lower.field to i128
  %exponent = shl i128 %exponent.wide, %fraction.bits
  %rounded = add i128 %kept, %increment
  %finite = add i128 %exponent, %rounded
  %infinity.wide = zext i32 %infinite.field to i128
  %infinity = shl i128 %infinity.wide, %fraction.bits
  %overflows = icmp sge i32 %field, %infinite.field
  %bits = select i1 %overflows, i128 %infinity, i128 %finite
  ret i128 %bits
}

; pack rounds m * 2^n. If the last bit of m is sticky, m must have at least 115 bits.
define fp128 @pack(i1 %negative, i128 %m, i32 %n) {
  %zeros = call i128 @llvm.ctlz(i128 %m, i1 true)
  %normal = shl i128 %m, %zeros
  %zeros.32 = trunc i128 %zeros to i32
  %leading = sub i32 127, %zeros.32
  %exponent = add i32 %n, %leading
  %field = add i32 %exponent, $bias
  %rounded = call i128 @round_fields(i128 %normal, i32 %field, i128 $fraction_bits, i32 $exponent_ones)
  %is.zero = icmp eq i128 %m, 0
  %bits = select i1 %is.zero, i128 0, i128 %rounded
  %size = bitcast i128 %bits to fp128
  %result = call fp128 @negate_if(i1 %negative, fp128 %size)
  ret fp128 %result
}

; unit returns the exponent of the last place of a finite x.
define i32 @unit(fp128 %x) alwaysinline {
  %field = call i32 @exponent_field(fp128 %x)
  %normal.field = call i32 @llvm.umax(i32 %field, i32 1)
  %exponent = sub i32 %normal.field, $bias
  %n = sub i32 %exponent, $fraction_bits
  ret i32 %n
}

; unpack returns m, of exactly 113 bits, and n such that an ordinary |x| is m * 2^n.
define { i128, i32 } @unpack(fp128 %x) alwaysinline {
  %significand = call i128 @significand(fp128 %x)
  %zeros = call i128 @llvm.ctlz(i128 %significand, i1 true)
  %shift = sub i128 %zeros, 15
  %m = shl i128 %significand, %shift
  %shift.32 = trunc i128 %shift to i32
  %unit = call i32 @unit(fp128 %x)
  %n = sub i32 %unit, %shift.32
  %with.m = insertvalue { i128, i32 } poison, i128 %m, 0
  %both = insertvalue { i128, i32 } %with.m, i32 %n, 1
  ret { i128, i32 } %both
}

; rank returns an integer that orders numbers as they are ordered, with -0 just below +0.
define i128 @rank(fp128 %x) alwaysinline {
  %bits = bitcast fp128 %x to i128
  %signs = ashr i128 %bits, 127
  %flips = lshr i128 %signs, 1
  %rank = xor i128 %bits, %flips
  ret i128 %rank
}

; compare returns the outcome as a bit of an fcmp predicate: 1 if equal, 2 if greater, 4 if less and 8 if unordered.
define i32 @compare(fp128 %x, fp128 %y) {
  %x.rank = call i128 @rank(fp128 %x)
  %y.rank = call i128 @rank(fp128 %y)
  %less = icmp slt i128 %x.rank, %y.rank
  %unequal = select i1 %less, i32 4, i32 2
  %x.size = call i128 @magnitude(fp128 %x)
  %y.size = call i128 @magnitude(fp128 %y)
  %larger = call i128 @llvm.umax(i128 %x.size, i128 %y.size)
  %zeros = icmp eq i128 %larger, 0
  %same = icmp eq i128 %x.rank, %y.rank
  %equal = or i1 %same, %zeros
  %ordered = select i1 %equal, i32 1, i32 %unequal
  %has.nan = icmp ugt i128 %larger, $infinity_bits
  %outcome = select i1 %has.nan, i32 8, i32 %ordered
  ret i32 %outcome
}

; extreme returns the greater or the lesser of x and y. A NaN wins if nan.wins is set, and else loses.
define fp128 @extreme(fp128 %x, fp128 %y, i1 %greater, i1 %nan.wins) {
  %x.rank = call i128 @rank(fp128 %x)
  %y.rank = call i128 @rank(fp128 %y)
  %less = icmp slt i128 %x.rank, %y.rank
  %x.by.order = xor i1 %less, %greater
  %x.nan = call i1 @is_nan(fp128 %x)
  %y.nan = call i1 @is_nan(fp128 %y)
  %has.nan = or i1 %x.nan, %y.nan
  %x.by.nan = icmp eq i1 %x.nan, %nan.wins
  %take.x = select i1 %has.nan, i1 %x.by.nan, i1 %x.by.order
  %chosen = select i1 %take.x, fp128 %x, fp128 %y
  %result = call fp128 @canonicalize(fp128 %chosen)
  ret fp128 %result
}

; canonicalize makes a NaN quiet.
define fp128 @canonicalize(fp128 %x) alwaysinline {
  %nan = call i1 @is_nan(fp128 %x)
  %quiet = select i1 %nan, i128 $nan_bits, i128 0
  %bits = bitcast fp128 %x to i128
  %result.bits = or i128 %bits, %quiet
  %result = bitcast i128 %result.bits to fp128
  ret fp128 %result
}

define fp128 @from_unsigned(i128 %n) alwaysinline {
  %result = call fp128 @pack(i1 false, i128 %n, i32 0)
  ret fp128 %result
}

define fp128 @from_double(double %x) {
entry:
  %bits = bitcast double %x to i64
  %negative = icmp slt i64 %bits, 0
  %lowered = lshr i64 %bits, 52
  %with.sign = trunc i64 %lowered to i32
  %field = and i32 %with.sign, 2047
  %fraction.64 = and i64 %bits, u0xFFFFFFFFFFFFF
  %fraction = zext i64 %fraction.64 to i128
  %is.subnormal = icmp eq i32 %field, 0
  br i1 %is.subnormal, label %subnormal, label %normal

subnormal:
  %tiny = call fp128 @pack(i1 %negative, i128 %fraction, i32 -1074)
  ret fp128 %tiny

normal:
  %finite.field = add i32 %field, 15360 ; the difference of the biases
  %is.finite = icmp ne i32 %field, 2047
  %new.field = select i1 %is.finite, i32 %finite.field, i32 $exponent_ones
  %field.wide = zext i32 %new.field to i128
  %upper = shl i128 %field.wide, $fraction_bits
  %lower = shl i128 %fraction, 60
  %size.bits = or i128 %upper, %lower
  %size = bitcast i128 %size.bits to fp128
  %signed = call fp128 @negate_if(i1 %negative, fp128 %size)
  %result = call fp128 @canonicalize(fp128 %signed)
  ret fp128 %result
}

define double @to_double(fp128 %x) {
  %significand = call i128 @significand(fp128 %x)
  %m = shl i128 %significand, 15
  %field = call i32 @exponent_field(fp128 %x)
  %new.field = sub i32 %field, 15360
  %rounded.wide = call i128 @round_fields(i128 %m, i32 %new.field, i128 52, i32 2047)
  %rounded = trunc i128 %rounded.wide to i64
  %lowered = lshr i128 %significand, 60
  %payload = trunc i128 %lowered to i64
  %nan = or i64 %payload, u0x7FF8000000000000
  %is.nan = call i1 @is_nan(fp128 %x)
  %bits = select i1 %is.nan, i64 %nan, i64 %rounded
  %size = bitcast i64 %bits to double
  %negated = fneg double %size
  %negative = call i1 @is_negative(fp128 %x)
  %result = select i1 %negative, double %negated, double %size
  ret double %result
}

; to_sticky_double returns a double that rounds to each narrower format as x does.
define double @to_sticky_double(fp128 %x) alwaysinline {
  %bits = bitcast fp128 %x to i128
  %kept = call i128 @shift_sticky(i128 %bits, i32 60)
  %short.bits = shl i128 %kept, 60
  %short = bitcast i128 %short.bits to fp128
  %result = call double @to_double(fp128 %short)
  ret double %result
}
