// Bivariate linear approximation: which runs of the reference are linear, and for how large a dz and dc.
#pragma once

#include "deep/reference.h"
#include "model/precision.h"
#include "model/table_source.h"

namespace warpbrot::deep {

// They are built when an engine first asks, on so many threads.
std::shared_ptr<const DeepTables> make_tables(const std::shared_ptr<const Reference>& reference,
                                              Precision precision, int threads);

// A skip moves a sample by up to the tolerance times the reach in pixels, so a large picture needs a finer
// one than the tables'. This is by how many octaves.
int finer_octaves_for(const Reference& reference, const View& view);

}  // namespace warpbrot::deep
