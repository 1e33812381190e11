// Bivariate linear approximation: which runs of the reference are linear, and for how large a dz.
#pragma once

#include "deep/reference.h"
#include "fractal/deep_tables.h"
#include "model/precision.h"

namespace warpbrot::deep {

// All that the tables depend on, besides the reference. Whole octaves, so that nearby views share them.
struct TableTerms {
  Precision precision = Precision::perturbed;
  int log2_reach = 0;      // no sample's c is further from the reference's
  int log2_tolerance = 0;  // the most that a skip may drop, relative to dz
  double escape_radius = 0;

  bool operator==(const TableTerms&) const = default;
};

TableTerms table_terms(const Reference& reference, const View& view, Precision precision);

DeepTables make_tables(const Reference& reference, const TableTerms& terms, const Progress& progress);

}  // namespace warpbrot::deep
