#include "kernels/design_block.hpp"

namespace covary {

DesignBlock::DesignBlock(const ModelRows& rows, const TermList& terms, const Matrix* basis,
                         Cancellation& cancellation)
    : rows_(rows),
      terms_(terms),
      basis_(basis),
      cancellation_(cancellation),
      columns_by_term_(rows.effects.size() + 1) {
  for (std::size_t j = 1; j <= terms.size(); ++j) {
    const std::size_t term = terms[j - 1];
    const std::optional<std::size_t> effect =
        basis == nullptr && term < rows.effects.size() ? rows.effects[term] : std::nullopt;
    if (!effect) {
      dense_columns_.push_back(j);
      continue;
    }
    columns_by_term_[term] = static_cast<Id>(j);
    if (!std::ranges::contains(sparse_, *effect, &SparseEffect::effect))
      sparse_.push_back({*effect});
  }
  dense_values_.resize(dense_columns_.size());
  panels_ = Panels(dense_columns_.size() + 1);
  const std::size_t width = Panels::padded(dense_columns_.size() + 1);
  dense_sums_.resize(width * width);
  if (!sparse_.empty()) sparse_sums_.resize((terms.size() + 1) * (terms.size() + 2));
}

void DesignBlock::load(std::size_t first_row, std::size_t row_count) {
  row_count_ = row_count;
  cancellation_.advance(row_count * (4 + sparse_.size() * (sparse_.size() + dense_values_.size())));
  dense_values_[0].fill(1);
  for (std::size_t j = 1; j < dense_columns_.size(); ++j)
    rows_.fill(terms_[dense_columns_[j] - 1], first_row, {dense_values_[j].data(), row_count});
  for (auto& [effect, columns, values] : sparse_) {
    rows_.fill_effect(effect, first_row, {columns.data(), row_count}, {values.data(), row_count});
    for (std::size_t i = 0; i < row_count; ++i) {
      columns[i] = columns_by_term_[columns[i]];
      values[i] *= static_cast<double>(columns[i] != 0);
    }
  }
}

// From the last column back, so that each meets the earlier ones as they were.
void DesignBlock::transform() {
  for (std::size_t j = dense_values_.size(); basis_ != nullptr && j-- > 0;) {
    cancellation_.advance(16 * j);
    Block changed{};
    for (std::size_t k = 0; k <= j; ++k) {
      const double factor = basis_->view()(static_cast<Index>(k), static_cast<Index>(j));
      for (std::size_t i = 0; i < changed.size(); ++i) changed[i] += factor * dense_values_[k][i];
    }
    dense_values_[j] = changed;
  }
}

DesignBlock::Block DesignBlock::multiply(std::span<const double> coefficients) const {
  Block sums{};
  for_each_entry([&](std::size_t row, std::size_t column, double value) {
    sums[row] += coefficients[column] * value;
  });
  return sums;
}

DesignBlock::Block DesignBlock::compute_quadratic_forms(const Matrix& matrix) const {
  const auto get = [view = matrix.view()](std::size_t i, std::size_t j) {
    return view(static_cast<Index>(i), static_cast<Index>(j));
  };
  Block forms{};
  for (std::size_t j = 0; j < dense_columns_.size(); ++j) {
    cancellation_.advance(16 * j);
    Block sums{};
    for (std::size_t k = 0; k <= j; ++k) {
      const double factor = (k < j ? 2 : 1) * get(dense_columns_[k], dense_columns_[j]);
      for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += factor * dense_values_[k][i];
    }
    for (const SparseEffect& effect : sparse_) {
      for (std::size_t i = 0; i < row_count_; ++i)
        sums[i] += 2 * get(effect.columns[i], dense_columns_[j]) * effect.values[i];
    }
    for (std::size_t i = 0; i < sums.size(); ++i) forms[i] += sums[i] * dense_values_[j][i];
  }
  for (const SparseEffect& a : sparse_) {
    for (const SparseEffect& b : sparse_) {
      for (std::size_t i = 0; i < row_count_; ++i)
        forms[i] += get(a.columns[i], b.columns[i]) * a.values[i] * b.values[i];
    }
  }
  return forms;
}

void DesignBlock::add_products(const Block& scales, const Block& extra) {
  const std::size_t dense_count = dense_columns_.size();
  for (std::size_t j = 0; j < dense_count; ++j) {
    for (std::size_t i = 0; i < row_count_; ++i) panels_(i, j) = dense_values_[j][i] * scales[i];
  }
  for (std::size_t i = 0; i < row_count_; ++i) panels_(i, dense_count) = extra[i];
  covary::add_products(panels_, panels_, row_count_, Part::upper_triangle, dense_sums_.data(),
                       cancellation_);
  const std::size_t width = terms_.size() + 2;
  for (std::size_t a = 0; a < sparse_.size(); ++a) {
    for (std::size_t i = 0; i < row_count_; ++i) {
      CompensatedSum* const sums = &sparse_sums_[sparse_[a].columns[i] * width];
      const double value = sparse_[a].values[i] * scales[i];
      for (std::size_t j = 0; j < dense_count; ++j)
        sums[dense_columns_[j]].add(value * panels_(i, j));
      for (std::size_t b = 0; b <= a; ++b)
        sums[sparse_[b].columns[i]].add(value * sparse_[b].values[i] * scales[i]);
      sums[width - 1].add(value * extra[i]);
    }
  }
}

SweptMatrix<double> DesignBlock::take_products() {
  const std::size_t size = terms_.size() + 2;
  SweptMatrix<double> products(size);
  const std::size_t dense_count = dense_columns_.size();
  const std::size_t width = Panels::padded(dense_count + 1);
  const auto get_column = [&](std::size_t j) {
    return j < dense_count ? dense_columns_[j] : size - 1;
  };
  for (std::size_t i = 0; i <= dense_count; ++i) {
    for (std::size_t j = i; j <= dense_count; ++j)
      products(get_column(i), get_column(j)) = dense_sums_[i * width + j];
  }
  for (std::size_t i = 0; i < sparse_sums_.size(); ++i)
    products(i / size, i % size) += std::exchange(sparse_sums_[i], {}).total;
  std::ranges::fill(dense_sums_, 0);
  return products;
}

}  // namespace covary
