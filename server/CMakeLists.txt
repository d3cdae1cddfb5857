# The server. orrery_service holds every decision and has no socket and no clock; orrery_server joins it to both.
find_package(Boost 1.81 REQUIRED COMPONENTS url)
find_package(OpenSSL 3 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(SQLite3 3.37 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(simdjson REQUIRED)
find_package(spdlog REQUIRED)
# Its CMake package would also need the web server and the HTTP client that its other parts use.
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)

set(service_core
  core/cache.cpp
  core/clients.cpp
  core/content.cpp
  core/edition.cpp
  core/fair_queue.cpp
  core/flood_damper.cpp
  core/gzip.cpp
  core/heap_trimmer.cpp
  core/limits.cpp
  core/log.cpp
  core/metrics.cpp
  core/scheduler.cpp
  core/service.cpp
)
set(service_stream
  stream/connection.cpp
  stream/get_queue.cpp
  stream/held_set.cpp
  stream/lease.cpp
  stream/message_reader.cpp
  stream/pipeline.cpp
  stream/selection.cpp
  stream/views.cpp
)
set(service_http
  access/base64url.cpp
  access/key_sets.cpp
  access/keys.cpp
  access/proxies.cpp
  access/signatures.cpp
  access/sites.cpp
  access/tokens.cpp
  http/ground_queries.cpp
  http/message.cpp
  http/page.cpp
  http/resources.cpp
  http/responder.cpp
  http/target.cpp
  http/tiles.cpp
)
set(service_rules
  rooms/rules/absence.cpp
  rooms/rules/admission.cpp
  rooms/rules/authority.cpp
  rooms/changes.cpp
  rooms/rules/game_rules.cpp
  rooms/request_reader.cpp
  rooms/room_reload.cpp
  rooms/room_tick.cpp
  rooms/rules/rule_check.cpp
  rooms/rules/work.cpp
)
set(service_rooms
  rooms/bots.cpp
  rooms/storage/damage.cpp
  rooms/storage/data_folder.cpp
  rooms/storage/database.cpp
  rooms/storage/database_files.cpp
  rooms/member.cpp
  rooms/storage/memory_repository.cpp
  rooms/storage/recovery.cpp
  rooms/rules/rights.cpp
  rooms/room.cpp
  rooms/room_connection.cpp
  rooms/shares.cpp
  rooms/storage/sqlite.cpp
  rooms/storage/state_folder.cpp
  rooms/subscribers.cpp
)
set(server_net
  net/event_loop.cpp
  net/hot_files.cpp
  net/http_session.cpp
  net/listen_address.cpp
  net/listener.cpp
  net/mailbox.cpp
  net/port.cpp
  net/request_headers.cpp
  net/room_host.cpp
  net/tls.cpp
  net/transport.cpp
  net/worker_pool.cpp
  server.cpp
)
# Each list compiles as one unit, since the libraries' headers take longer than the code.
foreach(unit service_core service_stream service_http service_rooms service_rules server_net)
  set_source_files_properties(${${unit}} PROPERTIES UNITY_GROUP ${unit})
endforeach()

add_library(orrery_service STATIC ${service_core} ${service_stream} ${service_http} ${service_rooms} ${service_rules})
orrery_compile_options(orrery_service)
target_compile_definitions(orrery_service PRIVATE ORRERY_VERSION="${PROJECT_VERSION}")
target_link_libraries(orrery_service
  PUBLIC orrery_platform orrery_protocol orrery_replay
  PRIVATE orrery_formats Boost::url OpenSSL::Crypto PkgConfig::prometheus simdjson::simdjson
    spdlog::spdlog SQLite::SQLite3 orrery_page ZLIB::ZLIB)
# The viewer's files define what server/http/page.h declares.
target_include_directories(orrery_page PRIVATE $<TARGET_PROPERTY:orrery_service,INTERFACE_INCLUDE_DIRECTORIES>)

add_library(orrery_server STATIC ${server_net} net/websocket_session.cpp)
orrery_compile_options(orrery_server)
target_link_libraries(orrery_server PUBLIC orrery_service PRIVATE Boost::headers OpenSSL::SSL)

set_target_properties(orrery_service orrery_server PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
