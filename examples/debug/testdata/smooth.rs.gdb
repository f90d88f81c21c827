# Commands for cuda-gdb, each with check lines for what it prints.
set breakpoint pending on
break smooth.rs:19
run
backtrace
# CHECK: #0 smooth::blend (window={{.*}}) at {{.*}}smooth.rs:19
# CHECK-NEXT: #1 {{.*}} in smooth::smooth{{.*}} (scale=0.25, input={{.*}}) at {{.*}}smooth.rs:34
print *window
# CHECK: = smooth::Window {centre: 0, scale: 0.25}
print taps
# CHECK-NEXT: = [70, 0, 10]
print sum
# CHECK-NEXT: = 80
print smooth::BIAS
# CHECK-NEXT: = 100
up
print *tile
# CHECK: = [0, 10, 20, 30, 40, 50, 60, 70]

cuda thread 5
print *window
# CHECK: = smooth::Window {centre: 5, scale: 0.25}
print taps
# CHECK-NEXT: = [40, 100, 60]
print sum
# CHECK-NEXT: = 200
print smooth::BIAS
# CHECK-NEXT: = 100
up
print scale
# CHECK: = 0.25
print *tile
# CHECK-NEXT: = [0, 10, 20, 30, 40, 50, 60, 70]

# SANITIZER: Invalid __global__ write of size 4
# SANITIZER-NEXT: at smooth{{.*}} in {{.*}}smooth.rs:34
# SANITIZER-NEXT: by thread (7,0,0)
