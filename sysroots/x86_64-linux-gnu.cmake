# The sysroot of x86_64-linux-gnu: glibc, the kernel's headers and GCC's libraries, laid out as Debian has them.

set(architecture amd64)
set(packages libc6 libc6-dev linux-libc-dev libgcc-12-dev libstdc++-12-dev)

# The files of those packages that are kept.
set(keep
    "^/usr/include/"
    "/(S?crt1|crti|crtn|crtbeginS?|crtendS?)\\.o$"
    "/lib(c_nonshared|pthread|dl|rt|util|anl|atomic|gcc|gcc_eh|stdc\\+\\+(fs)?)\\.a$"
    "/lib(c|m|mvec|resolv)\\.so(\\.[0-9]+)?$"
    "/lib64/ld-linux-x86-64\\.so\\.2$")
