; needs: float exp log
; Powers, as e^(y ln x). The exponential magnifies the error of y ln x, so that is kept as a sum of two floats.

; two_product returns x*y, rounded, and what the rounding lost. Unlike an fmul, the fma cannot fuse with a later add.
define { $F, $F } @two_product($F %x, $F %y) alwaysinline {
  %rounded = call $F @llvm.fma($F %x, $F %y, $F 0.0)
  %minus = fneg $F %rounded
  %lost = call $F @llvm.fma($F %x, $F %y, $F %minus)
  %both = call { $F, $F } @pair($F %rounded, $F %lost)
  ret { $F, $F } %both
}

; two_fma returns x*y + c, rounded, and what the rounding lost. The product must be the smaller term.
define { $F, $F } @two_fma($F %x, $F %y, $F %c) alwaysinline {
  %rounded = call $F @llvm.fma($F %x, $F %y, $F %c)
  %gap = fsub $F %c, %rounded
  %lost = call $F @llvm.fma($F %x, $F %y, $F %gap)
  %both = call { $F, $F } @pair($F %rounded, $F %lost)
  ret { $F, $F } %both
}

; long_log_near_one returns ln(1 + f) in two parts. It is 2 atanh(s) = 2s + s^3 (2/3 + ...), where s = f/(2 + f).
define { $F, $F } @long_log_near_one($F %f) alwaysinline {
  %denominator = fadd $F %f, 2.0
  %inverse = fdiv afn $F 1.0, %denominator
  %s = fmul $F %f, %inverse
  %minus.s = fneg $F %s
  %partial = call $F @llvm.fma($F %s, $F -2.0, $F %f)
  %residue = call $F @llvm.fma($F %minus.s, $F %f, $F %partial)
  %s.lo = fmul $F %residue, %inverse

  %square = call { $F, $F } @two_product($F %s, $F %s)
  %z = extractvalue { $F, $F } %square, 0
  %z.lo = extractvalue { $F, $F } %square, 1
  %cubed = call { $F, $F } @two_product($F %z, $F %s)
  %cube = extractvalue { $F, $F } %cubed, 0
  %cube.lost = extractvalue { $F, $F } %cubed, 1
  %cube.lo = call $F @llvm.fma($F %z.lo, $F %s, $F %cube.lost)

  ${%q = polynomial atanh %z}
  %factor = call { $F, $F } @two_fma($F %z, $F %q, $F $two_thirds_hi)
  %c = extractvalue { $F, $F } %factor, 0
  %c.lost = extractvalue { $F, $F } %factor, 1
  %c.lo = fadd $F %c.lost, $two_thirds_lo

  %twice = fmul $F %s, 2.0
  %sum = call { $F, $F } @two_fma($F %cube, $F %c, $F %twice)
  %hi = extractvalue { $F, $F } %sum, 0
  %lost = extractvalue { $F, $F } %sum, 1
  ; s.lo counts by the derivative, 2/(1 - z).
  %z.series = call $F @llvm.fma($F %z, $F %z, $F %z)
  %derivative = call $F @llvm.fma($F %z.series, $F 2.0, $F 2.0)
  %lo.1 = call $F @llvm.fma($F %cube.lo, $F %c, $F %lost)
  %lo.2 = call $F @llvm.fma($F %cube, $F %c.lo, $F %lo.1)
  %lo = call $F @llvm.fma($F %s.lo, $F %derivative, $F %lo.2)
  %both = call { $F, $F } @pair($F %hi, $F %lo)
  ret { $F, $F } %both
}

; long_log returns ln(a) in two parts. Unless a is ordinary, only the first counts.
define { $F, $F } @long_log($F %a) alwaysinline {
  %split = call { $F, $F } @split_near_one($F %a)
  %f = extractvalue { $F, $F } %split, 0
  %k = extractvalue { $F, $F } %split, 1
  %near = call { $F, $F } @long_log_near_one($F %f)
  %near.hi = extractvalue { $F, $F } %near, 0
  %near.lo = extractvalue { $F, $F } %near, 1
  %sum = call $F @llvm.fma($F %k, $F $ln2_hi, $F %near.hi)
  %minus.sum = fneg $F %sum
  %gap = call $F @llvm.fma($F %k, $F $ln2_hi, $F %minus.sum)
  %lost = fadd $F %gap, %near.hi
  %small = call $F @llvm.fma($F %k, $F $ln2_lo, $F %near.lo)
  %lo = fadd $F %lost, %small
  %hi = call $F @log_or_special($F %a, $F %sum)
  %both = call { $F, $F } @pair($F %hi, $F %lo)
  ret { $F, $F } %both
}

; pow_magnitude returns |x|^(y + y.lo), or NaN where y ln|x| is zero times infinity.
define $F @pow_magnitude($F %x, $F %y, $F %y.lo) alwaysinline {
  %a = call $F @llvm.fabs($F %x)
  %log = call { $F, $F } @long_log($F %a)
  %log.hi = extractvalue { $F, $F } %log, 0
  %log.lo = extractvalue { $F, $F } %log, 1
  %product = call { $F, $F } @two_product($F %y, $F %log.hi)
  %hi = extractvalue { $F, $F } %product, 0
  %lost = extractvalue { $F, $F } %product, 1
  %lo.1 = call $F @llvm.fma($F %y.lo, $F %log.hi, $F %lost)
  %lo = call $F @llvm.fma($F %y, $F %log.lo, $F %lo.1)

  %reduced = call { $F, i32 } @reduce_by_ln2($F %hi)
  %rough = extractvalue { $F, i32 } %reduced, 0
  %n = extractvalue { $F, i32 } %reduced, 1
  %size = call $F @llvm.fabs($F %hi)
  %clamped = fcmp ogt $F %size, $exp_limit
  %fine = fadd $F %rough, %lo
  %r = select i1 %clamped, $F %rough, $F %fine
  %result = call $F @exp_reduced($F %r, i32 %n)
  ret $F %result
}

define i1 @is_integer($F %x) alwaysinline {
  %whole = call $F @llvm.trunc($F %x)
  %same = fcmp oeq $F %whole, %x
  ret i1 %same
}

; pow_from_magnitude returns x^y, given 2^(y log2|x|).
define $F @pow_from_magnitude($F %x, $F %y, $F %magnitude) alwaysinline {
  %a = call $F @llvm.fabs($F %x)
  %unit = fcmp oeq $F %a, 1.0
  %size = select i1 %unit, $F 1.0, $F %magnitude

  %integer = call i1 @is_integer($F %y)
  %half = fmul $F %y, 0.5
  %even = call i1 @is_integer($F %half)
  %not.even = xor i1 %even, true
  %odd = and i1 %integer, %not.even
  %negative = call i1 @is_negative($F %x)
  %flip = and i1 %negative, %odd
  %signed = call $F @negate_if(i1 %flip, $F %size)

  %ordinary = call i1 @is_ordinary($F %x)
  %fractional = xor i1 %integer, true
  %below.zero = and i1 %negative, %ordinary
  %complex = and i1 %below.zero, %fractional
  %real = select i1 %complex, $F $nan, $F %signed
  %zeroth = fcmp oeq $F %y, 0.0
  %result = select i1 %zeroth, $F 1.0, $F %real
  ret $F %result
}

define $F @pow($F %x, $F %y) alwaysinline {
  %magnitude = call $F @pow_magnitude($F %x, $F %y, $F 0.0)
  %result = call $F @pow_from_magnitude($F %x, $F %y, $F %magnitude)
  ret $F %result
}

define $F @powi($F %x, i32 %n) alwaysinline {
  ; A float cannot hold every n, but it holds each of these two parts.
  %n.top = and i32 %n, -256
  %n.bottom = and i32 %n, 255
  %top = sitofp i32 %n.top to $F
  %bottom = sitofp i32 %n.bottom to $F
  %sum = call { $F, $F } @two_fma($F %bottom, $F 1.0, $F %top)
  %y = extractvalue { $F, $F } %sum, 0
  %y.lo = extractvalue { $F, $F } %sum, 1
  %magnitude = call $F @pow_magnitude($F %x, $F %y, $F %y.lo)

  %odd = trunc i32 %n to i1
  %negative = call i1 @is_negative($F %x)
  %flip = and i1 %negative, %odd
  %signed = call $F @negate_if(i1 %flip, $F %magnitude)
  %zeroth = icmp eq i32 %n, 0
  %result = select i1 %zeroth, $F 1.0, $F %signed
  ret $F %result
}
