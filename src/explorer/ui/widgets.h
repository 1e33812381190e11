// Small helpers over ImGui. Every control takes a tooltip.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "explorer/ui/theme.h"

namespace warpbrot::explorer {

// Never read as a format, since it may be a user's.
void show(std::string_view text, std::optional<ImU32> colour = {});
void show_wrapped(std::string_view text, std::optional<ImU32> colour = {}, float width = 0);
void show_fact(std::string_view label, std::string_view value);
// Shortened in the middle until it is no wider than this.
std::string elided(std::string_view text, float width);

// Gives the last item its tooltip, and the name by which a replay finds it.
void explain(std::string_view name, std::string_view tip);

void heading(std::string_view text);
// Starts a row, and lets the next control fill the rest of it.
void row_label(std::string_view text);
// The width of each of so many controls that share the rest of a row.
float share_of_row(int controls);

bool button(const char* name, std::string_view tip, float width = 0, bool lit = false);
// The one that a panel or a dialog is there for.
bool main_button(const char* name, std::string_view tip, float width);
bool check_box(const char* name, std::string_view tip, bool& on);
// An area that is drawn by hand and can be clicked.
bool hot_spot(std::string_view name, std::string_view tip, ImVec2 size);
// A line of a list or a menu, whose text is a user's. ImGui would cut a label at "##".
bool user_item(std::string_view text, float width, bool selected = false);
// Fills the rest of the window. ImGui::EndChild() follows, whatever it returns.
bool begin_padded_child(const char* name, ImGuiWindowFlags flags = 0, float height = 0);
// A dialog's list, of which `row` draws those in sight. ImGui::EndChild() follows.
void scrolling_list(const char* name, std::size_t rows, const std::function<void(std::size_t)>& row);
// Over the last item. A null image leaves an empty frame.
void fill_item(const std::shared_ptr<const Image>& image);
void outline_item(ImU32 colour);

// A drop-down list in a row. `items` calls its argument with each name, and learns whether that was picked.
using Offer = std::function<bool(std::string_view)>;
void choose(const char* name, std::string_view tip, std::string_view current,
            const std::function<void(const Offer&)>& items);

// A dialog's last rows: room for a fault, so that the buttons stay put, and then Cancel and `verb`.
enum class DialogAnswer { none, yes, no };
DialogAnswer dialog_buttons(std::string_view fault, const char* verb, std::string_view tip);

// A value that can be typed over. Text that `take` refuses with an Error stays in the field, marked and with
// the reason beside it, until it is mended, Escape is pressed, or the value changes.
class TextField {
 public:
  using Take = std::function<void(const std::string&)>;

  void edit(const char* name, std::string_view tip, const std::string& value, const Take& take);
  [[nodiscard]] bool is_in_use() const { return is_active_ || !fault_.empty(); }

 private:
  std::string text_;
  std::string value_;
  std::string fault_;
  bool is_active_ = false;
};

// Ctrl + click turns it into a TextField, since ImGui's own would take "2,5" for 25.
class Slider {
 public:
  struct Scale {
    double low;
    double high;
    bool logarithmic = false;
    const char* format = "%.2f";
  };

  // Returns whether `value` was dragged. Typed text goes to `take`.
  bool edit(const char* name, std::string_view tip, double& value, const Scale& scale,
            const TextField::Take& take);

 private:
  TextField field_;
};

// Text that a button takes, such as a file's name.
struct Entry {
  std::string text = {};
  std::string fault = {};

  // Returns whether Enter was pressed. With `lines`, it is a box in which Ctrl+Enter starts a line.
  bool edit(const char* name, std::string_view tip, const char* hint = "", int lines = 1);
  void show_fault() const;
  // Keeps an Error as the fault, and returns false then.
  bool submit(const std::function<void()>& action);
};

}  // namespace warpbrot::explorer
