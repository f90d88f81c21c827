; needs: float
; Exponentials. Each is reduced to e^r * 2^n with |r| <= ln(2)/2.

; exp_reduced returns e^r * 2^n.
define $F @exp_reduced($F %r, i32 %n) alwaysinline {
  ${%q = polynomial exp %r}
  %slope = call $F @llvm.fma($F %q, $F %r, $F 1.0)
  %m = call $F @llvm.fma($F %slope, $F %r, $F 1.0)
  %result = call $F @scale($F %m, i32 %n)
  ret $F %result
}

; reduce returns x - k*step and k, for the k nearest to x/step. The step comes in two parts.
define { $F, i32 } @reduce($F %x, $F %per.step, $F %step.hi, $F %step.lo) alwaysinline {
  %nearest = call { $F, i32 } @nearest_integer($F %x, $F %per.step)
  %k = extractvalue { $F, i32 } %nearest, 0
  %minus.k = fneg $F %k
  %rough = call $F @llvm.fma($F %minus.k, $F %step.hi, $F %x)
  %r = call $F @llvm.fma($F %minus.k, $F %step.lo, $F %rough)
  %both = insertvalue { $F, i32 } %nearest, $F %r, 0
  ret { $F, i32 } %both
}

; reduce_by_ln2 returns r and n such that e^x = e^r * 2^n, unless that is out of range either way.
define { $F, i32 } @reduce_by_ln2($F %x) alwaysinline {
  %clamped = call $F @clamp($F %x, $F $exp_limit)
  %reduced = call { $F, i32 } @reduce($F %clamped, $F $log2_e_hi, $F $ln2_hi, $F $ln2_lo)
  ret { $F, i32 } %reduced
}

; exp_scaled returns e^x * 2^extra.
define $F @exp_scaled($F %x, i32 %extra) alwaysinline {
  %reduced = call { $F, i32 } @reduce_by_ln2($F %x)
  %r = extractvalue { $F, i32 } %reduced, 0
  %k = extractvalue { $F, i32 } %reduced, 1
  %n = add i32 %k, %extra
  %result = call $F @exp_reduced($F %r, i32 %n)
  ret $F %result
}

define $F @exp($F %x) alwaysinline {
  %result = call $F @exp_scaled($F %x, i32 0)
  ret $F %result
}

define $F @exp2($F %x) alwaysinline {
  %clamped = call $F @clamp($F %x, $F $exp2_limit)
  %nearest = call { $F, i32 } @nearest_integer($F %clamped, $F 1.0)
  %k = extractvalue { $F, i32 } %nearest, 0
  %n = extractvalue { $F, i32 } %nearest, 1
  %rest = fsub $F %clamped, %k
  %small = fmul $F %rest, $ln2_lo
  %r = call $F @llvm.fma($F %rest, $F $ln2_hi, $F %small)
  %result = call $F @exp_reduced($F %r, i32 %n)
  ret $F %result
}

define $F @exp10($F %x) alwaysinline {
  %clamped = call $F @clamp($F %x, $F $exp10_limit)
  %reduced = call { $F, i32 } @reduce($F %clamped, $F $log2_10, $F $log10_2_hi, $F $log10_2_lo)
  %rest = extractvalue { $F, i32 } %reduced, 0
  %n = extractvalue { $F, i32 } %reduced, 1
  %small = fmul $F %rest, $ln10_lo
  %r = call $F @llvm.fma($F %rest, $F $ln10_hi, $F %small)
  %result = call $F @exp_reduced($F %r, i32 %n)
  ret $F %result
}
