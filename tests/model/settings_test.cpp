// Every row of the settings table, through every door that it feeds.
#include "model/settings.h"

#include "base/text.h"
#include "io/locations/command_text.h"
#include "io/locations/place.h"
#include "io/locations/recipe_text.h"
#include "tests/support/command.h"

namespace warpbrot::test {
namespace {

// The defaults, but for this setting. It tries values, so that a new row needs no case here.
Settings with_unusual(const Setting& setting) {
  std::vector<std::string> candidates = setting.type.choices;
  candidates.insert(candidates.end(), {"-0.25", "0.25", "3", "7x5", "true", "false", "#102030", "1:0,9:2"});
  for (const std::string& text : candidates) {
    try {
      Settings settings;
      setting.type.parse(settings, {text, setting.name});
      if (!setting.is_at_default(settings)) return settings;
    } catch (const InputError&) {
      continue;
    }
  }
  throw Error("no candidate suits " + std::string(setting.name));
}

TEST(SettingsTable, EachRowReadsWhatItPrintsAndSetsNothingElse) {
  for (const Setting& setting : settings_table()) {
    const SettingValue value = setting.type.value(with_unusual(setting));
    Settings again;
    setting.type.parse(again, {text_of(value), setting.name});
    EXPECT_EQ(setting.type.value(again), value) << setting.name;
    for (const Setting& other : settings_table())
      EXPECT_EQ(other.is_at_default(again), &other != &setting) << setting.name << " and " << other.name;
    EXPECT_EQ(again.recipe != Recipe(), setting.type.is_in_recipe) << setting.name;
  }
}

TEST(SettingsTable, EachRowTakesItsChoicesAndTheEndsOfItsSlider) {
  for (const Setting& setting : settings_table()) {
    const Control control = setting.control.value_or(Control());
    std::vector<std::string> texts = setting.type.choices;
    texts.insert(texts.end(), control.choices.begin(), control.choices.end());
    if (control.slider)
      texts.insert(texts.end(), {text_of(control.slider->low), text_of(control.slider->high)});
    Settings settings;
    for (const std::string& text : texts) EXPECT_NO_THROW(setting.type.parse(settings, {text, setting.name}));
    EXPECT_THROW(setting.type.parse(settings, {"nonsense", setting.name}), InputError) << setting.name;
  }
}

// Unfinished work is known by this text, so not even its order may change.
TEST(SettingsTable, StoreTheDefaultRecipeAsTheFirstReleaseDid) {
  EXPECT_EQ(
      recipe_to_text(Recipe()),
      R"({"format":1,"re":"-0.5","im":"0","zoom":"1.3333","width":1000,"height":1000,"rotate":0.0,)"
      R"("flip":false,"iterations":1000,"escape_radius":256.0,"precision":"auto","samples":1,)"
      R"("palette":"sapphire","colours":["#fff3d6","#ffb43c","#d4541e","#7c2a58","#23307c","#1c58b0",)"
      R"("#2f9bd8","#a8e6f0"],"density":1.0,"offset":0.0,"edges":1.0,"light":0.6,"light_angle":135.0})");
}

TEST(SettingsTable, ANewKeyIsLeftOutAtItsDefaultAndMayBeMissing) {
  SettingTable before = settings_table();
  std::erase_if(before, [](const Setting& setting) { return setting.name == "light"; });
  SettingTable after = before;
  const Setting& light = setting_named("light");
  after.push_back({.name = light.name, .group = light.group, .type = light.type});

  EXPECT_EQ(recipe_to_text(Recipe(), after), recipe_to_text(Recipe(), before));
  EXPECT_TRUE(recipe_from_text(recipe_to_text(Recipe(), before), after) == Recipe());
  const Recipe lit = with_unusual(light).recipe;
  EXPECT_TRUE(recipe_from_text(recipe_to_text(lit, after), after) == lit);
}

using SettingsInCommands = CommandTest;

TEST_F(SettingsInCommands, EachRowOfTheRecipeSurvivesTheCopiedCommandAndThePng) {
  for (const Setting& setting : settings_table()) {
    if (!setting.type.is_in_recipe || setting.name == "fit") continue;  // the command has the fit's results
    Recipe recipe = with_unusual(setting).recipe;
    if (setting.name == "colouring") recipe.style.curve = {{1, 0}, {9, 1}};  // or a histogram would be fitted
    if (recipe.view.julia_re || recipe.view.julia_im)
      recipe.view.julia_re = recipe.view.julia_im = Decimal("-0.25");
    if (setting.name != "size") recipe.view.width = recipe.view.height = 8;
    const Arguments command = shell_words(render_command_for(recipe));
    ASSERT_EQ(run_program({command.begin() + 1, command.end()}, options).status, 0) << setting.name;
    EXPECT_TRUE(load_place(folder / "view.png").recipe == recipe) << setting.name;
  }
}

TEST_F(SettingsInCommands, TheKernelMayBeAutoAsInTheLibrary) {
  EXPECT_EQ(json_of("render --size 8x8 --backend cpu --kernel auto -o a.png")["kernel"], "simd");
}

}  // namespace
}  // namespace warpbrot::test
