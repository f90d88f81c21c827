# Commands for cuda-gdb, each with check lines for what it prints.
set breakpoint pending on
break smooth.cu:23
run
backtrace
# CHECK: #0 blend (window=..., tile={{.*}}) at {{.*}}smooth.cu:23
# CHECK-NEXT: #1 {{.*}} in smooth{{.*}} (scale=0.25, in={{.*}}) at {{.*}}smooth.cu:32
print window
# CHECK: = {centre = 0, scale = 0.25}
print taps
# CHECK-NEXT: = {70, 0, 10}
print sum
# CHECK-NEXT: = 80
print bias
# CHECK-NEXT: = 100
print weights
# CHECK-NEXT: = {1, 2, 1}
up
print tile
# CHECK: = {0, 10, 20, 30, 40, 50, 60, 70}

cuda thread 5
print window
# CHECK: = {centre = 5, scale = 0.25}
print taps
# CHECK-NEXT: = {40, 100, 60}
print sum
# CHECK-NEXT: = 200
print bias
# CHECK-NEXT: = 100
up
print scale
# CHECK: = 0.25
print i
# CHECK-NEXT: = 5
print tile
# CHECK-NEXT: = {0, 10, 20, 30, 40, 50, 60, 70}

# SANITIZER: Invalid __global__ write of size 4
# SANITIZER-NEXT: at smooth{{.*}} in {{.*}}smooth.cu:32
# SANITIZER-NEXT: by thread (7,0,0)
