// Standard input, output and error, beyond reading and writing them through the C library.
#pragma once

#include <cstddef>
#include <cstdio>
#include <optional>
#include <span>
#include <string_view>

namespace orrery::platform {

// Paths that lead to whatever each stream is.
inline constexpr const char* kStandardInputPath = "/dev/stdin";
inline constexpr const char* kStandardOutputPath = "/dev/stdout";
inline constexpr const char* kStandardErrorPath = "/dev/stderr";
// For a path of that sort that is written to, such as /dev/stdout or /dev/fd/3.
std::optional<int> descriptor_named(std::string_view path);

bool is_terminal(std::FILE* stream);

// Whether `read_standard_input` would return at once.
bool is_standard_input_ready();
// Waits for at least one byte, and gives 0 at the end. It throws std::system_error.
std::size_t read_standard_input(std::span<char> bytes);
// A descriptor for a library that will close it, or -1 with errno set.
int duplicate_standard_input();

// Where this is a file, only its owner may read it from here on.
void make_private(int descriptor);
void make_standard_output_private();

}  // namespace orrery::platform
