// A table, view or query, whose rows come in morsels. The host layer implements it.
#pragma once

#include "columns/value_set.hpp"
#include "execution/morsel_scheduler.hpp"

namespace covary {

struct DataFrame;

class Source {
 public:
  virtual ~Source() = default;

  virtual const String& name() const = 0;
  virtual std::span<const String> column_names() const = 0;
  virtual Key key_of(std::size_t /*column*/) { return Key::none; }
  virtual Collation get_collation(std::size_t /*column*/) { return Collation::binary; }

  // Whether name() is schema.name, rather than a name that may contain a dot.
  virtual bool has_schema() const { return false; }
  // Null unless the source is one.
  virtual const DataFrame* get_data_frame() const { return nullptr; }

  // One more that a scan may ask for. Without a rowid it is NULL, and the rows then come in the
  // order of SELECT *.
  std::size_t rowid_column() const { return column_names().size(); }

  // Submits morsels with these columns, in this order, until the rows end or the scheduler stops.
  virtual void scan(std::span<const std::size_t> columns, MorselScheduler& scheduler) = 0;
  // Whether the last scan ended on the file's pages or a data frame's columns, rather than in SQL.
  virtual bool was_direct() const = 0;
};

// Runs `callback` on every morsel of these columns. It fails as a serial loop would, with the error
// that comes first in row order. Returns false if `callback` has stopped it.
bool scan_morsels(Source& source, std::span<const std::size_t> columns,
                  const MorselCallback& callback, ExecutionContext context);

// The scan stops once it returns false.
using BatchCallback = std::function<bool(const RecordBatch&)>;

// The same batch by batch, on the calling thread alone.
void scan_batches(Source& source, std::span<const std::size_t> columns,
                  const BatchCallback& callback, Cancellation& cancellation);

}  // namespace covary
