# The C++ network client. Asio, Beast and OpenSSL stay inside network.cpp.
find_package(Boost 1.81 REQUIRED COMPONENTS url)
find_package(OpenSSL REQUIRED)
find_package(Threads REQUIRED)

add_library(orrery_client STATIC
  client.cpp
  http_get.cpp
  network.cpp
  reassembly.cpp
  url.cpp
)
add_library(Orrery::client ALIAS orrery_client)
orrery_compile_options(orrery_client)
target_link_libraries(orrery_client PUBLIC orrery_protocol PRIVATE Boost::url OpenSSL::SSL Threads::Threads)
if(NOT PROJECT_IS_TOP_LEVEL)
  orrery_undo_host_flags(orrery_client)
endif()
