// The few characters of the heat map's legend, so that drawing it needs no font library and no font file.
#pragma once

#include <array>
#include <string_view>

namespace warpbrot::lab {

constexpr int glyph_width = 6;  // with the gap that follows it
constexpr int glyph_height = 9;

// A character that is not here is a block.
constexpr bool glyph_covers(char character, int x, int y) {
  struct Sheet {
    std::string_view characters;
    std::array<std::string_view, glyph_height> rows;
  };
  constexpr std::array<Sheet, 2> sheets{{
      {"0123456789.% IW",
       {" ###    #    ###   ###     #  #####  ###  #####  ###   ###        ##           ###  #   # ",
        "#   #  ##   #   # #   #   ##  #     #         # #   # #   #       ##  #         #   #   # ",
        "#   #   #       #     #  # #  ####  #        #  #   # #   #          #          #   #   # ",
        "#   #   #      #    ##  #  #      # ####     #   ###   ####         #           #   # # # ",
        "#   #   #     #       # #####     # #   #   #   #   #     #        #            #   # # # ",
        "#   #   #    #    #   #    #  #   # #   #   #   #   #     #  ##   #  ##         #   ## ## ",
        " ###   ###  #####  ###     #   ###   ###    #    ###   ###   ##      ##        ###  #   # ",
        "                                                                                          ",
        "                                                                                          "}},
      {"acdefilnoprstwxy",
       {"                #         ###   #    ##                                  #                      ",
        "                #        #            #                                  #                      ",
        " ###   ####  ####  ###  ####   ##     #   ####   ###  ####  # ###  #### ####  #   # #   # #   # ",
        "    # #     #   # #   #  #      #     #   #   # #   # #   # ##    #      #    #   #  # #  #   # ",
        " #### #     #   # #####  #      #     #   #   # #   # #   # #      ###   #    # # #   #   #   # ",
        "#   # #     #   # #      #      #     #   #   # #   # #   # #         #  #    # # #  # #  #   # ",
        " ####  ####  ####  ####  #     ###   ###  #   #  ###  ####  #     ####    ###  # #  #   #  #### ",
        "                                                      #                                       # ",
        "                                                      #                                    ###  "}},
  }};
  for (const Sheet& sheet : sheets) {
    const std::size_t place = sheet.characters.find(character);
    if (place != std::string_view::npos) return sheet.rows[y][place * glyph_width + x] == '#';
  }
  return true;
}

}  // namespace warpbrot::lab
