; Each thread finds how soon one point leaves the Mandelbrot set: after 1 to 255 steps, or 0 for never.
; The picture is %width pixels wide, has a row of blocks for each of its rows, and shows [-2.25, 0.75) across.

define ptx_kernel void @mandelbrot(ptr addrspace(1) %pixels, i32 %width) {
entry:
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = mul i32 %block, %size
  %column = add i32 %first, %thread
  %row = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.y()
  %inside = icmp ult i32 %column, %width
  br i1 %inside, label %locate, label %done

locate:
  %width.f = uitofp i32 %width to float
  %column.f = uitofp i32 %column to float
  %row.f = uitofp i32 %row to float
  %pitch = fdiv float 3.0, %width.f
  %right = fmul float %column.f, %pitch
  %down = fmul float %row.f, %pitch
  %c.re = fsub float %right, 2.25
  %c.im = fsub float %down, 1.125
  br label %test

test:
  %steps = phi i8 [ 1, %locate ], [ %steps.next, %step ]
  %re = phi float [ %c.re, %locate ], [ %re.next, %step ]
  %im = phi float [ %c.im, %locate ], [ %im.next, %step ]
  %re2 = fmul float %re, %re
  %im2 = fmul float %im, %im
  %norm = fadd float %re2, %im2
  %escaped = fcmp ogt float %norm, 4.0
  %wrapped = icmp eq i8 %steps, 0
  %stop = or i1 %escaped, %wrapped
  br i1 %stop, label %paint, label %step

step:
  %difference = fsub float %re2, %im2
  %product = fmul float %re, %im
  %twice = fadd float %product, %product
  %re.next = fadd float %difference, %c.re
  %im.next = fadd float %twice, %c.im
  %steps.next = add i8 %steps, 1
  br label %test

paint:
  %above = mul i32 %row, %width
  %index = add i32 %above, %column
  %pixel = getelementptr inbounds i8, ptr addrspace(1) %pixels, i32 %index
  store i8 %steps, ptr addrspace(1) %pixel
  br label %done

done:
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.ctaid.y()
declare i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
