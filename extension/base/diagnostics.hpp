// What was chosen, dropped or noticed for the user: codes with parameters, which become a `note`.
#pragma once

#include <optional>

#include "base/diagnostic_codes.hpp"
#include "base/text.hpp"

namespace covary {

struct Diagnostic {
  // A parameter is text or a number.
  template <class... Parameters>
  explicit Diagnostic(DiagnosticCode diagnostic_code, const Parameters&... values)
      : Diagnostic(diagnostic_code, std::initializer_list<Piece>{Piece(values)...}) {}
  Diagnostic(DiagnosticCode diagnostic_code, std::initializer_list<Piece> values);

  String render() const;

  DiagnosticCode code;
  Vector<String> parameters;
};

class Diagnostics {
 public:
  static constexpr std::string_view separator = "; ";

  Diagnostics() = default;
  Diagnostics(Diagnostic diagnostic) { add(std::move(diagnostic)); }
  Diagnostics(const std::optional<Diagnostic>& diagnostic) {
    if (diagnostic) add(*diagnostic);
  }

  template <class... Parameters>
  void add(DiagnosticCode code, const Parameters&... parameters) {
    add(Diagnostic(code, parameters...));
  }
  void add(Diagnostic diagnostic);
  void add(const Diagnostics& other);

  bool empty() const { return items_.empty(); }
  String render() const;

 private:
  Vector<Diagnostic> items_;
};

}  // namespace covary
