// Boots at EL1 on QEMU's `virt`, whose first GiB is devices and whose memory follows. The first 4 GiB are mapped to
// themselves, but for the first and last 2 MiB of the devices: the stack grows down from the image to the latter.

        .text
        .globl _start
_start: adrp x0, __executable_start
        mov sp, x0
        mov x0, #3 << 20                // floating point
        msr cpacr_el1, x0
        adr x0, vectors
        msr vbar_el1, x0

        adrp x0, device_table
        mov x1, #1
1:      mov x2, #0x401                  // an accessed block of attribute 0
        orr x2, x2, x1, lsl #21
        str x2, [x0, x1, lsl #3]
        add x1, x1, #1
        cmp x1, #511
        b.ne 1b
        adrp x1, top_table
        orr x0, x0, #3                  // a table
        str x0, [x1]
        .irp index, 1, 2, 3
        ldr x0, =(\index << 30) | 0x705 // an accessed, shared block of attribute 1
        str x0, [x1, #8 * \index]
        .endr

        msr ttbr0_el1, x1
        mov x0, #0xFF00                 // attribute 0 is a device's, and 1 is cached memory
        msr mair_el1, x0
        ldr x0, =0x803520               // 32-bit addresses, 4 KiB pages, cached tables, and no upper half
        msr tcr_el1, x0
        dsb sy
        isb
        mrs x0, sctlr_el1
        mov x1, #0x1005                 // the MMU, and both caches
        orr x0, x0, x1
        msr sctlr_el1, x0
        isb
        bl dz_board_run
        .ltorg

        .balign 2048
vectors:
        .rept 16
        .balign 128
        adrp x0, __executable_start
        mov sp, x0
        b dz_board_fault
        .endr

        .bss
        .balign 4096
top_table:    .skip 4096
device_table: .skip 4096
