// The tables of every formula but the classic one.
#pragma once

#include "deep/reference.h"
#include "model/precision.h"
#include "model/table_source.h"

namespace warpbrot::deep {

// They are built when an engine first asks.
std::shared_ptr<const DeepTables> make_folded_tables(const std::shared_ptr<const Reference>& reference,
                                                     Precision precision);

}  // namespace warpbrot::deep
