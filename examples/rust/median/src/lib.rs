//! Finds the median of each row of a table, with slices, a vector on the GPU's heap, and a panic that prints.
#![no_std]
#![feature(abi_ptx, stdarch_nvptx)]

extern crate alloc;

use core::alloc::{GlobalAlloc, Layout};
use core::arch::nvptx::{self, _block_dim_x, _block_idx_x, _thread_idx_x};
use core::{panic::PanicInfo, ptr, slice};

/// Thread i writes the median of row i, and panics if the table has no such row.
///
/// # Safety
///
/// `table` must point to `len` elements, and `medians` to one for each thread.
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn median(table: *const u32, len: u32, width: u32, medians: *mut u32) {
    let (table, width) = (unsafe { slice::from_raw_parts(table, len as usize) }, width as usize);
    let i = unsafe { _block_idx_x() * _block_dim_x() + _thread_idx_x() } as usize;
    let mut row = table[i * width..(i + 1) * width].to_vec();
    row.sort_unstable();
    unsafe { medians.add(i).write(row[width / 2]) };
}

#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    let message = alloc::format!("{info}\n\0");
    let arguments = [message.as_ptr()];
    unsafe {
        nvptx::vprintf(c"%s".as_ptr().cast(), arguments.as_ptr().cast());
        nvptx::trap()
    }
}

/// The driver's heap, whose blocks are aligned to 16 bytes.
struct Heap;

#[global_allocator]
static HEAP: Heap = Heap;

unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.align() > 16 { ptr::null_mut() } else { unsafe { nvptx::malloc(layout.size()).cast() } }
    }

    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        unsafe { nvptx::free(block.cast()) }
    }
}
