# One library per stage. Each may use only the stages before it.

set(earlier llvm_support)
foreach(stage base foreign syntax expand records declare check flow ties lower emit reload format ide)
  dz_add_library(dz_${stage} ${stage} ${earlier})
  set(earlier dz_${stage})
endforeach()

include(${PROJECT_SOURCE_DIR}/packaging/cmake/Unicode.cmake)
dz_use_unicode_tables(dz_syntax)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(sources)
  add_library(dz_frontend STATIC ${sources})
  target_link_libraries(dz_frontend PUBLIC ${earlier})
  dz_use_common_headers(dz_frontend)
else()
  add_library(dz_frontend INTERFACE)
  target_link_libraries(dz_frontend INTERFACE ${earlier})
endif()
