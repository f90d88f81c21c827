; needs: float exp
; Hyperbolic functions: from e^|x|, or from a polynomial where that would cancel.

; add_exponentials returns e^a/2 + 4 * weight * e^-a/2. Halving comes first, as e^a itself may overflow.
define $F @add_exponentials($F %a, $F %weight) alwaysinline {
  %half = call $F @exp_scaled($F %a, i32 -1)
  %inverse = fdiv afn $F 1.0, %half
  %sum = call $F @llvm.fma($F %inverse, $F %weight, $F %half)
  ret $F %sum
}

define $F @cosh($F %x) alwaysinline {
  %a = call $F @llvm.fabs($F %x)
  %result = call $F @add_exponentials($F %a, $F 0.25)
  ret $F %result
}

define $F @sinh($F %x) alwaysinline {
entry:
  %a = call $F @llvm.fabs($F %x)
  %is.near = fcmp olt $F %a, $sinh_split
  br i1 %is.near, label %near, label %far

near:
  %z = fmul $F %a, %a
  ${%q = polynomial sinh %z}
  %excess = fmul $F %z, %q
  %near.result = call $F @llvm.fma($F %excess, $F %a, $F %a)
  br label %done

far:
  %far.result = call $F @add_exponentials($F %a, $F -0.25)
  br label %done

done:
  %magnitude = phi $F [ %near.result, %near ], [ %far.result, %far ]
  %result = call $F @llvm.copysign($F %magnitude, $F %x)
  ret $F %result
}

define $F @tanh($F %x) alwaysinline {
entry:
  %a = call $F @llvm.fabs($F %x)
  %is.near = fcmp olt $F %a, $tanh_split
  br i1 %is.near, label %near, label %far

near:
  %z = fmul $F %a, %a
  ${%q = polynomial tanh %z}
  %excess = fmul $F %z, %q
  %near.result = call $F @llvm.fma($F %excess, $F %a, $F %a)
  br label %done

far: ; 1 - 2/(e^2a + 1)
  %twice = fadd $F %a, %a
  %grown = call $F @exp($F %twice)
  %denominator = fadd $F %grown, 1.0
  %inverse = fdiv afn $F 1.0, %denominator
  %far.result = call $F @llvm.fma($F %inverse, $F -2.0, $F 1.0)
  br label %done

done:
  %magnitude = phi $F [ %near.result, %near ], [ %far.result, %far ]
  %result = call $F @llvm.copysign($F %magnitude, $F %x)
  ret $F %result
}
