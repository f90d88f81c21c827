//! Counts the steps that the Collatz sequence takes from each of 1..=n down to 1.
#![no_std]
#![feature(abi_ptx, stdarch_nvptx)]

use core::arch::nvptx::{_block_dim_x, _block_idx_x, _thread_idx_x};
use core::iter::successors;

fn next(&n: &u64) -> Option<u64> {
    match n {
        1 => None,
        _ if n % 2 == 0 => Some(n / 2),
        _ => n.checked_mul(3)?.checked_add(1),
    }
}

/// # Safety
///
/// `steps` must point to `n` elements.
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn collatz(n: u32, steps: *mut u32) {
    let i = unsafe { _block_idx_x() * _block_dim_x() + _thread_idx_x() } as u32;
    if i < n {
        let count = successors(Some(u64::from(i) + 1), next).count() - 1;
        unsafe { steps.add(i as usize).write(count as u32) };
    }
}
