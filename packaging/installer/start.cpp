// A download may be cut short within the installer's own code, which would then crash before `main` could say so. This
// runs first, from the file's first page. It hands the kernel a path that lies in the program's last page: the answer
// is EFAULT if the file ends before that.

asm(R"(
  .pushsection .installer_start, "ax"
  .globl installer_start
installer_start:
)"
#ifdef __x86_64__
    R"(
  mov $80, %eax  # chdir, to the empty path
  mov $installer_end, %edi
  syscall
  cmp $-14, %rax
  jne _start
  mov $1, %eax  # write
  mov $2, %edi
  mov $1f, %esi
  mov $(2f - 1f), %edx
  syscall
  mov $60, %eax  # exit
  mov $1, %edi
  syscall
)"
#else
    R"(
  mov x9, x0
  mov x8, #49  // chdir, to the empty path
  adrp x0, installer_end
  svc #0
  cmn x0, #14
  mov x0, x9
  b.eq 0f
  b _start
0:
  mov x8, #64  // write
  mov x0, #2
  adr x1, 1f
  adr x2, 2f
  sub x2, x2, x1
  svc #0
  mov x8, #93  // exit
  mov x0, #1
  svc #0
)"
#endif
    R"(
1:
  .ascii "error: the installer is incomplete; download it again\n"
2:
  .popsection
)");
