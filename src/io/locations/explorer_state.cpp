#include "io/locations/explorer_state.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/output_file.h"
#include "base/text_file.h"
#include "base/user_folders.h"
#include "io/locations/recipe_text.h"

namespace warpbrot {
namespace {

using StateJson = nlohmann::ordered_json;

constexpr int explorer_state_format = 1;

// Throws InputError if the text is damaged.
ExplorerState state_in(const std::string& text) {
  try {
    const StateJson json = StateJson::parse(text, [](int depth, StateJson::parse_event_t /*event*/,
                                                     StateJson& /*value*/) { return depth <= 32; });
    const StateJson& view = json.contains("last_view") ? json["last_view"] : StateJson();
    if (json.at("format").get<double>() > explorer_state_format ||
        (view.is_object() && view.value("format", 1.0) > recipe_format))
      throw Error(
          "the last view and the recent files are from a newer Warpbrot, so this one leaves them alone");
    ExplorerState state{.recent_files = json.at("recent_files").get<std::vector<std::string>>()};
    if (!view.is_null()) state.last_view = recipe_from_text(view.dump());
    for (const StateJson& palette : json.at("palettes"))
      state.palettes.push_back(
          parse_stops(palette.at("name").get<std::string>(), palette.at("colours").get<std::string>()));
    return state;
  } catch (const StateJson::exception&) {
    throw InputError("it is not what the explorer writes");
  }
}

}  // namespace

std::filesystem::path default_explorer_state_path() {
  return data_folder() / "explorer.json";
}

ExplorerState load_explorer_state(const std::filesystem::path& file,
                                  const std::function<void(const std::string&)>& tell) {
  std::error_code ignored;
  if (!std::filesystem::exists(file, ignored)) return {};
  std::ifstream stream(file, std::ios::binary);
  if (!stream || std::filesystem::is_directory(file, ignored))
    throw Error("cannot open " + in_quotes(file.string()));
  try {
    return state_in(read_text(stream));
  } catch (const InputError& cause) {
    const auto aside =
        rename_to_numbered(file, std::filesystem::path(file).replace_extension(".damaged.json"));
    tell(fmt::format("The file of the last view is damaged ({}). It is kept as {}.", cause.what(),
                     aside.string()));
    return {};
  }
}

void save_explorer_state(const std::filesystem::path& file, const ExplorerState& state) {
  StateJson json{
      {"format", explorer_state_format},
      {"last_view", state.last_view ? StateJson::parse(recipe_to_text(*state.last_view)) : StateJson()},
      {"recent_files", state.recent_files},
      {"palettes", StateJson::array()}};
  for (const Palette& palette : state.palettes)
    json["palettes"].push_back(
        {{"name", palette.name}, {"colours", fmt::format("{}", fmt::join(stop_texts(palette), ","))}});
  std::error_code ignored;  // opening the file names the cause
  std::filesystem::create_directories(file.parent_path(), ignored);
  OutputFile output(file);
  output.write(json.dump(1, ' ', false, StateJson::error_handler_t::replace) + '\n');
  output.commit();
}

}  // namespace warpbrot
