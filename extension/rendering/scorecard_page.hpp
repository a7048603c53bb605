// A card and its validation as one self-contained page, with inline SVG and no script.
#pragma once

#include "models/scorecard/validation.hpp"

namespace covary {

String scorecard_page(const Validation& report, Cancellation& cancellation);
// The page for a card that could not be validated, which says why.
String render_note_page(const Card& card, const Diagnostic& note);

}  // namespace covary
