# Gives a target `unicode_tables.inc`, written at build time from ICU's character properties.

function(dz_use_unicode_tables target)
  if(CMAKE_CROSSCOMPILING)
    target_include_directories(${target} PRIVATE "${DZ_NATIVE_BUILD}/generated/unicode")
    return()
  endif()
  find_package(ICU REQUIRED COMPONENTS uc)
  set(folder ${PROJECT_BINARY_DIR}/generated/unicode)
  file(MAKE_DIRECTORY ${folder})
  add_executable(write_unicode_tables ${PROJECT_SOURCE_DIR}/packaging/unicode/write_tables.cpp)
  target_link_libraries(write_unicode_tables PRIVATE ICU::uc)
  add_custom_command(
    OUTPUT ${folder}/unicode_tables.inc
    COMMAND write_unicode_tables ${folder}/unicode_tables.inc
    DEPENDS write_unicode_tables
    VERBATIM)
  add_custom_target(dz_unicode_tables DEPENDS ${folder}/unicode_tables.inc)
  add_dependencies(${target} dz_unicode_tables)
  target_include_directories(${target} PRIVATE ${folder})
endfunction()
