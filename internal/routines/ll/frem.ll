; needs: float
; The exact remainder of float, double and fp128.

define $F @frem($F %x, $F %y) alwaysinline {
entry:
  %a = call $F @llvm.fabs($F %x)
  %b = call $F @llvm.fabs($F %y)
  ; The short way needs a quotient whose approximation is off by less than 1/4, and a b so far from the ends of the
  ; range that nothing overflows or is subnormal.
  %ratio = fdiv afn $F %a, %b
  %small = fcmp olt $F %ratio, $small_quotient
  %not.tiny = fcmp ogt $F %b, ${2^-100}
  %not.huge = fcmp olt $F %b, ${2^100}
  %moderate = and i1 %not.tiny, %not.huge
  %easy = and i1 %small, %moderate
  br i1 %easy, label %short, label %long

short:
  ; If a >= b, r is a multiple of b's last place and is smaller than b, so it is exact.
  %q = call $F @llvm.rint($F %ratio)
  %minus.q = fneg $F %q
  %r = call $F @llvm.fma($F %minus.q, $F %b, $F %a)
  %overshot = fcmp olt $F %r, zeroinitializer
  %r.back = fadd $F %r, %b
  %reduced = select i1 %overshot, $F %r.back, $F %r
  %below = fcmp olt $F %a, %b
  %short.result = select i1 %below, $F %a, $F %reduced
  br label %done

long:
  %long.result = call $F @frem_by_integers($F %a, $F %b)
  br label %done

done:
  %magnitude = phi $F [ %short.result, %short ], [ %long.result, %long ]
  %result = call $F @llvm.copysign($F %magnitude, $F %x)
  ret $F %result
}

; frem_by_integers returns the remainder of two floats without signs.
define $F @frem_by_integers($F %a, $F %b) noinline {
entry:
  %below = fcmp olt $F %a, %b
  %finite = fcmp olt $F %a, $infinity
  %positive = fcmp ogt $F %b, zeroinitializer
  %valid = and i1 %finite, %positive
  %not.below = xor i1 %below, true
  %divides = and i1 %valid, %not.below
  br i1 %divides, label %start, label %special

special:
  %answer = select i1 %below, $F %a, $F $nan
  ret $F %answer

start:
  %a.field = call i32 @exponent_field($F %a)
  %b.field = call i32 @exponent_field($F %b)
  %a.exponent = call i32 @llvm.umax(i32 %a.field, i32 1)
  %b.exponent = call i32 @llvm.umax(i32 %b.field, i32 1)
  %gap = sub i32 %a.exponent, %b.exponent
  %a.significand = call $I @significand($F %a)
  %b.significand = call $I @significand($F %b)
  %modulus = zext $I %b.significand to $I2
  br label %loop

loop: ; brings down a word of the zeros that follow a's significand
  %left = phi i32 [ %gap, %start ], [ %left.next, %loop ]
  %before = phi $I [ %a.significand, %start ], [ %r, %loop ]
  %step = call i32 @llvm.umin(i32 %left, i32 $bits)
  %step.wide = zext i32 %step to $I2
  %before.wide = zext $I %before to $I2
  %raised = shl $I2 %before.wide, %step.wide
  %r.wide = urem $I2 %raised, %modulus
  %r = trunc $I2 %r.wide to $I
  %left.next = sub i32 %left, %step
  %more = icmp ne i32 %left.next, 0
  br i1 %more, label %loop, label %done

done:
  %units = uitofp $I %r to $F
  %m = fmul $F %units, $last_place
  %exponent = sub i32 %b.exponent, $bias
  %power = call $F @power_of_two(i32 %exponent)
  %result = fmul $F %m, %power
  ret $F %result
}
