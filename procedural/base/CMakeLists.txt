target_sources(orrery_procedural PRIVATE
  address.cpp
  address_parser.cpp
  json.cpp
  json_access.cpp
  json_reader.cpp
  json_writer.cpp
  math_exponential.cpp
  math_trigonometry.cpp
  random.cpp
  result.cpp
  seed.cpp
  sha256.cpp
  simd.cpp
  text.cpp
)
