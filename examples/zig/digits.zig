//! Counts how often each thread's digit occurs in a number, which it first formats with the standard library.
const std = @import("std");

// The default handler needs an operating system.
pub const panic = std.debug.no_panic;

export fn digits(number: u64, counts: [*]u32) callconv(.nvptx_kernel) void {
    const digit: u8 = @intCast(@workItemId(0));
    var buffer: [20]u8 = undefined;
    const text = std.fmt.bufPrint(&buffer, "{d}", .{number}) catch unreachable;
    counts[digit] = @intCast(std.mem.count(u8, text, &.{'0' + digit}));
}
