# The program at the front of the `.run` file. It is static, so that it starts in a root folder that has nothing else.

add_executable(dz_installer links.cpp main.cpp payload.cpp prefix.cpp start.cpp)
target_link_libraries(dz_installer PRIVATE dz_support)
dz_use_common_headers(dz_installer)

# The script pads one writable segment, and relro would make a second.
set(script "${CMAKE_CURRENT_SOURCE_DIR}/start.ld")
target_link_options(dz_installer PRIVATE -static -Wno-unused-command-line-argument -Wl,-z,norelro "-T${script}")
set_target_properties(dz_installer PROPERTIES LINK_DEPENDS "${script}")
