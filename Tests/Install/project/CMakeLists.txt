# A vendor's project. The tests copy the C examples into this folder.
cmake_minimum_required(VERSION 3.16)
project(vendor C CXX)
find_package(ewallet 0.1 REQUIRED)

foreach(linkage static shared)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/${linkage})
  foreach(source example.c streaming.c keys.c terminal.c wallet.c greeting.cpp)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name}-${linkage} ${source} board.c)
    set_target_properties(${name}-${linkage} PROPERTIES OUTPUT_NAME ${name})
    target_link_libraries(${name}-${linkage} PRIVATE ewallet::${linkage})
  endforeach()
endforeach()
