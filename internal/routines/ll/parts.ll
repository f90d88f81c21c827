; needs: float
; Taking floats apart and putting them together, for float, double and fp128.

define { $F, i32 } @frexp($F %x) alwaysinline {
  %normalized = call { $F, i32 } @normalize($F %x)
  %normal = extractvalue { $F, i32 } %normalized, 0
  %lift = extractvalue { $F, i32 } %normalized, 1
  %field = call i32 @exponent_field($F %normal)
  %half.field = call i32 @exponent_field($F ${2^-1})
  %unbiased = sub i32 %field, %half.field
  %exponent = add i32 %unbiased, %lift
  %bits = bitcast $F %normal to $I
  %not.exponent = xor $I $infinity_bits, -1
  %kept = and $I %bits, %not.exponent
  %m.bits = or $I %kept, bitcast ($F ${2^-1} to $I)
  %m = bitcast $I %m.bits to $F

  %ordinary = call i1 @is_ordinary($F %x)
  %first = select i1 %ordinary, $F %m, $F %x
  %second = select i1 %ordinary, i32 %exponent, i32 0
  %with.first = insertvalue { $F, i32 } poison, $F %first, 0
  %both = insertvalue { $F, i32 } %with.first, i32 %second, 1
  ret { $F, i32 } %both
}

define $F @ldexp($F %x, i32 %n) alwaysinline {
  %parts = call { $F, i32 } @frexp($F %x)
  %m = extractvalue { $F, i32 } %parts, 0
  %exponent = extractvalue { $F, i32 } %parts, 1
  %sum = call i32 @llvm.sadd.sat(i32 %exponent, i32 %n)
  %capped = call i32 @llvm.smin(i32 %sum, i32 $out_of_range)
  %clamped = call i32 @llvm.smax(i32 %capped, i32 -$out_of_range)
  %result = call $F @scale($F %m, i32 %clamped)
  ret $F %result
}

define { $F, $F } @modf($F %x) alwaysinline {
  %a = call $F @llvm.fabs($F %x)
  %whole = call $F @llvm.trunc($F %a)
  %rest = fsub $F %a, %whole
  %infinite = fcmp oeq $F %a, $infinity
  %fraction = select i1 %infinite, $F zeroinitializer, $F %rest
  %first = call $F @llvm.copysign($F %fraction, $F %x)
  %second = call $F @llvm.copysign($F %whole, $F %x)
  %both = call { $F, $F } @pair($F %first, $F %second)
  ret { $F, $F } %both
}

; powi_by_squaring is quick, but its error grows with n.
define $F @powi_by_squaring($F %x, i32 %n) alwaysinline {
entry:
  %count = call i32 @llvm.abs(i32 %n, i1 false)
  br label %loop

loop:
  %bits = phi i32 [ %count, %entry ], [ %bits.next, %loop ]
  %square = phi $F [ %x, %entry ], [ %square.next, %loop ]
  %before = phi $F [ ${2^0}, %entry ], [ %power, %loop ]
  %odd = trunc i32 %bits to i1
  %times = fmul $F %before, %square
  %power = select i1 %odd, $F %times, $F %before
  %square.next = fmul $F %square, %square
  %bits.next = lshr i32 %bits, 1
  %more = icmp ne i32 %bits.next, 0
  br i1 %more, label %loop, label %done

done:
  %inverse = fdiv $F ${2^0}, %power
  %negative = icmp slt i32 %n, 0
  %result = select i1 %negative, $F %inverse, $F %power
  ret $F %result
}
