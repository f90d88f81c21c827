//! Replaces each of eight numbers with a weighted sum of itself and its neighbours. It is for trying cuda-gdb on.
#![no_std]
#![feature(abi_ptx, asm_experimental_arch, stdarch_nvptx)]

use core::arch::{asm, nvptx};

struct Window {
    centre: usize,
    scale: f32,
}

#[unsafe(no_mangle)]
static mut BIAS: i32 = 100;

fn blend(window: &Window, tile: &[i32; 8]) -> f32 {
    let at = |offset: usize| unsafe { *tile.as_ptr().add((window.centre + offset) & 7) };
    let taps = [at(7), 2 * at(0), at(1)];
    let sum = taps[0] + taps[1] + taps[2];
    window.scale * sum as f32 + unsafe { BIAS } as f32
}

/// # Safety
///
/// The block must have eight threads, and both pointers must lead to eight elements.
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn smooth(scale: f32, input: *const i32, out: *mut f32) {
    unsafe {
        let tile: *mut [i32; 8]; // Rust has no other way to declare shared memory
        asm!(".shared .align 4 .b8 tile[32]; cvta.shared.u64 {}, tile;", out(reg64) tile);
        let i = nvptx::_thread_idx_x() as usize;
        *(tile as *mut i32).add(i) = *input.add(i) * 10;
        nvptx::_syncthreads();
        let window = Window { centre: i, scale };
        *out.add(i) = blend(&window, &*tile);
    }
}
