// Boots by the PVH protocol, which enters in 32-bit mode without paging. The stack grows down from the image to the
// first 2 MiB, which are left unmapped. The rest of the first 4 GiB is mapped to itself.

        .section .note.Xen, "a", @note
        .balign 4
        .long 4, 8, 18                  // XEN_ELFNOTE_PHYS32_ENTRY
        .asciz "Xen"
        .quad _start

        .text
        .code32
        .globl _start
_start: movl $directories + 8, %edi
        movl $0x200083, %eax            // present, writable, 2 MiB
1:      movl %eax, (%edi)
        addl $8, %edi
        addl $0x200000, %eax
        jnc 1b
        .irp index, 0, 1, 2, 3
        movl $directories + 4096 * \index + 3, directory_pointers + 8 * \index
        .endr
        movl $directory_pointers + 3, top_table
        movl $top_table, %eax
        movl %eax, %cr3

        movl $0x620, %eax               // PAE, and SSE with its exceptions
        movl %eax, %cr4
        movl $0xC0000080, %ecx          // EFER
        rdmsr
        orl $0x100, %eax                // long mode
        wrmsr
        movl $0x80000023, %eax          // paging, protection, native floating point
        movl %eax, %cr0
        lgdt segments_limit
        ljmp $8, $long_mode

        .code64
long_mode:
        xorl %eax, %eax
        .irp segment, ds, es, ss, fs, gs
        movl %eax, %\segment
        .endr
        movl $0xC0000100, %ecx          // the base of FS, through which guarded frames read their canary
        movl $thread_block, %eax
        xorl %edx, %edx
        wrmsr
        movl $__executable_start, %esp

        // Every exception goes to dz_board_fault, on a stack of its own.
        movl $task_state, %eax
        movw %ax, task_segment + 2
        shrl $16, %eax
        movb %al, task_segment + 4
        movb %ah, task_segment + 7
        movl $fault_stack_top, task_state + 36
        movw $16, %ax
        ltr %ax
        movl $gates, %edi
2:      movl $on_fault, %eax
        movw %ax, (%rdi)
        movl $0x8E010008, 2(%rdi)       // the code segment, the first interrupt stack, an interrupt gate
        shrl $16, %eax
        movw %ax, 6(%rdi)
        addl $16, %edi
        cmpl $gates + 32 * 16, %edi
        jne 2b
        lidt gates_limit
        call dz_board_run

on_fault:
        andq $-16, %rsp
        call dz_board_fault

        .data
        .balign 8
segments:
        .quad 0, 0x00AF9A000000FFFF     // none, then 64-bit code
task_segment:
        .quad 0x0000890000000067, 0
segments_limit:
        .word segments_limit - segments - 1
        .long segments
gates_limit:
        .word 32 * 16 - 1
        .quad gates

        .bss
        .balign 4096
top_table:          .skip 4096
directory_pointers: .skip 4096
directories:        .skip 4 * 4096
                    .skip 4096
fault_stack_top:
gates:              .skip 32 * 16
task_state:         .skip 104
thread_block:       .skip 64
