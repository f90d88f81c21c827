; needs: float
; Sine, cosine and tangent. Each angle is reduced to r + quadrant * pi/2, with |r| <= pi/4 or very nearly.

; The bits of 2/pi, after one word of zeros.
@two_over_pi = addrspace(1) constant $two_over_pi_words

define { $F, i32 } @reduce_angle($F %x) alwaysinline {
entry:
  %nearest = call { $F, i32 } @nearest_integer($F %x, $F $two_over_pi)
  %k = extractvalue { $F, i32 } %nearest, 0
  %near.quadrant = extractvalue { $F, i32 } %nearest, 1
  ; The three parts of pi/2 are all positive, so -0 stays -0.
  %minus.k = fneg $F %k
  %r.1 = call $F @llvm.fma($F %minus.k, $F $half_pi_1, $F %x)
  %r.2 = call $F @llvm.fma($F %minus.k, $F $half_pi_2, $F %r.1)
  %near.r = call $F @llvm.fma($F %minus.k, $F $half_pi_3, $F %r.2)
  %a = call $F @llvm.fabs($F %x)
  %is.far = fcmp ogt $F %a, $large_angle
  br i1 %is.far, label %far, label %done

far:
  %reduced = call { $F, i32 } @reduce_large_angle($F %x)
  %far.r = extractvalue { $F, i32 } %reduced, 0
  %far.quadrant = extractvalue { $F, i32 } %reduced, 1
  br label %done

done:
  %r = phi $F [ %near.r, %entry ], [ %far.r, %far ]
  %quadrant = phi i32 [ %near.quadrant, %entry ], [ %far.quadrant, %far ]
  %with.r = insertvalue { $F, i32 } poison, $F %r, 0
  %both = insertvalue { $F, i32 } %with.r, i32 %quadrant, 1
  ret { $F, i32 } %both
}

; append_word shifts into window the word of 2/pi that starts at the given bit of the table.
define $I3 @append_word($I3 %window, i32 %start) alwaysinline {
  %index = udiv i32 %start, $bits
  %first.at = getelementptr inbounds $I, ptr addrspace(1) @two_over_pi, i32 %index
  %second.at = getelementptr inbounds $I, ptr addrspace(1) %first.at, i32 1
  %first = load $I, ptr addrspace(1) %first.at
  %second = load $I, ptr addrspace(1) %second.at
  %shift = $widen i32 %start to $I
  %word = call $I @llvm.fshl($I %first, $I %second, $I %shift)
  %wide = zext $I %word to $I3
  %raised = shl $I3 %window, $bits
  %result = or $I3 %raised, %wide
  ret $I3 %result
}

; reduce_large_angle multiplies by three words of 2/pi. Earlier bits would add only whole turns, and later ones too
; little to matter even for the float that is closest to a multiple of pi/2.
define { $F, i32 } @reduce_large_angle($F %x) noinline {
  %field = call i32 @exponent_field($F %x)
  %start.1 = add i32 %field, $window_offset
  %start.2 = add i32 %start.1, $bits
  %start.3 = add i32 %start.2, $bits
  %window.1 = call $I3 @append_word($I3 0, i32 %start.1)
  %window.2 = call $I3 @append_word($I3 %window.1, i32 %start.2)
  %window = call $I3 @append_word($I3 %window.2, i32 %start.3)
  %significand = call $I @significand($F %x)
  %m = zext $I %significand to $I3
  %turns = mul $I3 %window, %m

  ; Two bits count the quadrants. The rest, taken as signed, is the way from the nearest one.
  %turns.lowered = lshr $I3 %turns, $twice_bits
  %turns.top = trunc $I3 %turns.lowered to $I
  %top = call $I @llvm.fshl($I 0, $I %turns.top, $I 3)
  %octant = $narrow $I %top to i32
  %next.octant = add i32 %octant, 1
  %quadrant = lshr i32 %next.octant, 1
  %fraction = shl $I3 %turns, 2
  %before = icmp slt $I3 %fraction, 0
  %distance = call $I3 @llvm.abs($I3 %fraction, i1 false)

  ; That closest float leaves the first word of the distance with at least one bit.
  %first.lowered = lshr $I3 %distance, $twice_bits
  %second.lowered = lshr $I3 %distance, $bits
  %first = trunc $I3 %first.lowered to $I
  %second = trunc $I3 %second.lowered to $I
  %zeros = call $I @llvm.ctlz($I %first, i1 false)
  %leading = call $I @llvm.fshl($I %first, $I %second, $I %zeros)
  %leading.wide = zext $I %leading to $I2
  %radians.wide = mul $I2 %leading.wide, $quarter_pi_word
  %radians.lowered = lshr $I2 %radians.wide, $bits
  %radians = trunc $I2 %radians.lowered to $I
  %units = uitofp $I %radians to $F
  %zeros.32 = $narrow $I %zeros to i32
  %places = add i32 %zeros.32, $bits
  %exponent = sub i32 1, %places
  %unit = call $F @power_of_two(i32 %exponent)
  %size = fmul $F %units, %unit

  %negative = call i1 @is_negative($F %x)
  %flip = xor i1 %negative, %before
  %finite.r = call $F @negate_if(i1 %flip, $F %size)
  %r = call $F @llvm.fma($F %x, $F 0.0, $F %finite.r) ; NaN for an infinite x
  %minus.quadrant = sub i32 0, %quadrant
  %signed.quadrant = select i1 %negative, i32 %minus.quadrant, i32 %quadrant
  %with.r = insertvalue { $F, i32 } poison, $F %r, 0
  %both = insertvalue { $F, i32 } %with.r, i32 %signed.quadrant, 1
  ret { $F, i32 } %both
}

; sine_in_quadrant returns sin(r + quadrant * pi/2), given the sine and cosine of r.
define $F @sine_in_quadrant($F %sin, $F %cos, i32 %quadrant) alwaysinline {
  %odd = trunc i32 %quadrant to i1
  %size = select i1 %odd, $F %cos, $F %sin
  %half.turns = and i32 %quadrant, 2
  %flip = icmp ne i32 %half.turns, 0
  %result = call $F @negate_if(i1 %flip, $F %size)
  ret $F %result
}

; sincos_reduced returns the sine and cosine of r + quadrant * pi/2.
define { $F, $F } @sincos_reduced($F %r, i32 %quadrant) alwaysinline {
  %z = fmul $F %r, %r
  ${%sin.q = polynomial sin %z}
  %cube = call $F @llvm.fma($F %z, $F %r, $F 0.0) ; +0 for r = -0, so that the sine is -0
  %sin.r = call $F @llvm.fma($F %cube, $F %sin.q, $F %r)
  ${%cos.q = polynomial cos %z}
  %cos.r = call $F @llvm.fma($F %z, $F %cos.q, $F 1.0)

  %next = add i32 %quadrant, 1
  %sin = call $F @sine_in_quadrant($F %sin.r, $F %cos.r, i32 %quadrant)
  %cos = call $F @sine_in_quadrant($F %sin.r, $F %cos.r, i32 %next)
  %both = call { $F, $F } @pair($F %sin, $F %cos)
  ret { $F, $F } %both
}

define { $F, $F } @sincos($F %x) alwaysinline {
  %reduced = call { $F, i32 } @reduce_angle($F %x)
  %r = extractvalue { $F, i32 } %reduced, 0
  %quadrant = extractvalue { $F, i32 } %reduced, 1
  %both = call { $F, $F } @sincos_reduced($F %r, i32 %quadrant)
  ret { $F, $F } %both
}

define $F @sin($F %x) alwaysinline {
  %both = call { $F, $F } @sincos($F %x)
  %sin = extractvalue { $F, $F } %both, 0
  ret $F %sin
}

define $F @cos($F %x) alwaysinline {
  %both = call { $F, $F } @sincos($F %x)
  %cos = extractvalue { $F, $F } %both, 1
  ret $F %cos
}

define { $F, $F } @sincospi($F %x) alwaysinline {
  ; Both reductions are exact.
  %half = fmul $F %x, 0.5
  %turns = call $F @llvm.rint($F %half)
  %within.turn = call $F @llvm.fma($F %turns, $F -2.0, $F %x)
  %nearest = call { $F, i32 } @nearest_integer($F %within.turn, $F 2.0)
  %k = extractvalue { $F, i32 } %nearest, 0
  %quadrant = extractvalue { $F, i32 } %nearest, 1
  %rest = call $F @llvm.fma($F %k, $F -0.5, $F %within.turn)
  %small = fmul $F %rest, $pi_lo
  %r = call $F @llvm.fma($F %rest, $F $pi_hi, $F %small)
  %values = call { $F, $F } @sincos_reduced($F %r, i32 %quadrant)
  %any.sin = extractvalue { $F, $F } %values, 0
  %any.cos = extractvalue { $F, $F } %values, 1

  ; A zero sine has the sign of x, and a zero cosine is positive.
  %is.zero = fcmp oeq $F %any.sin, 0.0
  %zero = call $F @llvm.copysign($F 0.0, $F %x)
  %sin = select i1 %is.zero, $F %zero, $F %any.sin
  %cos = fadd $F %any.cos, 0.0
  %both = call { $F, $F } @pair($F %sin, $F %cos)
  ret { $F, $F } %both
}

define $F @tan($F %x) alwaysinline {
entry:
  %reduced = call { $F, i32 } @reduce_angle($F %x)
  %r = extractvalue { $F, i32 } %reduced, 0
  %quadrant = extractvalue { $F, i32 } %reduced, 1
  %z = fmul $F %r, %r
  ${%q = polynomial tan %z}
  %excess = fmul $F %z, %q
  %t = call $F @llvm.fma($F %excess, $F %r, $F %r)
  %odd = trunc i32 %quadrant to i1
  br i1 %odd, label %invert, label %done

invert: ; -1/t, with a Newton step that also takes in what the rounding of t lost
  %gap = fsub $F %r, %t
  %t.lo = call $F @llvm.fma($F %excess, $F %r, $F %gap)
  %inverse = fdiv afn $F 1.0, %t
  %guess = fneg $F %inverse
  %miss.hi = call $F @llvm.fma($F %guess, $F %t, $F 1.0)
  %miss = call $F @llvm.fma($F %guess, $F %t.lo, $F %miss.hi)
  %cotangent = call $F @llvm.fma($F %guess, $F %miss, $F %guess)
  br label %done

done:
  %result = phi $F [ %t, %entry ], [ %cotangent, %invert ]
  ret $F %result
}
