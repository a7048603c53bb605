#include "base/text.hpp"

namespace covary {

[[gnu::noinline]] String join_pieces(std::initializer_list<Piece> pieces) {
  String out;
  for (const auto& [text, value] : pieces) {
    out += text;
    if (const auto* whole = std::get_if<std::int64_t>(&value)) append(out, *whole);
    if (const auto* real = std::get_if<double>(&value)) append(out, *real);
  }
  return out;
}

}  // namespace covary
