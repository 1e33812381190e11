// The simulator on PTX that is written here, which needs no nvcc. tests/simt/programs has whole programs.
#include "simt/machine/simulator.h"

#include "simt/profile/kernel_profile.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

class PtxKernel : public testing::Test {
 protected:
  // %r0 starts as the thread's index, %rd0 points to its word of `words`, and %r1 is stored there at the end.
  simt::KernelProfile run(const std::string& body, unsigned threads = 32) {
    text_ = R"(.version 8.0
.target sm_90
.address_size 64
.visible .entry k(.param .u64 out) {
.reg .pred %p<4>; .reg .b32 %r<8>; .reg .b64 %rd<4>;
.loc 1 1 1
ld.param.u64 %rd1, [out]; mov.u32 %r0, %tid.x; mad.wide.u32 %rd0, %r0, 4, %rd1; mov.u32 %r1, 0;
)" + body + "\n.loc 1 99 1\nst.global.u32 [%rd0], %r1;\nret;\n}\n.file 1 \"k.cu\"\n";
    words.assign(threads, 0);
    simt::Simulator simulator({.threads = 1, .step_limit = 100'000});
    simulator.memory.admit(words.data(), words.size() * sizeof words[0]);
    simt::LoadedKernel& kernel = simulator.kernel(simulator.load({text_, {}}), "k");
    void* start = words.data();
    void* const argument = &start;
    try {
      simulator.launch(kernel, {{1, 1, 1}, {threads, 1, 1}}, &argument, Progress());
    } catch (const simt::Fault& fault) {
      throw Error(simt::fault_text(kernel.program, fault));
    }
    return simt::profile_of(kernel.program, simt::KernelCounts(kernel.program, kernel.counts));
  }

  std::string fault_of(const std::string& body) {
    return message_from<Error>([&] { run(body); });
  }

  std::vector<unsigned> words;

 private:
  std::string text_;
};

TEST_F(PtxKernel, ChargesWaitingLanesToTheirBranch) {
  const simt::KernelProfile profile = run(R"(.loc 1 2 1
    and.b32 %r2, %r0, 3; setp.ne.u32 %p0, %r2, 0; @%p0 bra JOIN;
    .loc 1 3 1
    add.u32 %r1, %r0, 1; add.u32 %r1, %r1, 1; add.u32 %r1, %r1, 1;
    JOIN:)");
  EXPECT_EQ(words[4], 7U);
  EXPECT_EQ(words[5], 0U);
  EXPECT_EQ(profile.uses.lines.at({"k.cu", 3}).lanes(), 8);
  EXPECT_EQ(profile.uses.lines.at({"k.cu", 99}).lanes(), 32);
  ASSERT_EQ(profile.causes.size(), 1U);
  EXPECT_EQ(profile.causes[0].line.line, 2);
  EXPECT_EQ(profile.causes[0].idle_slots, 3 * 24);
  EXPECT_EQ(profile.causes[0].kind, simt::CauseKind::thread_index);
}

TEST_F(PtxKernel, ChargesLanesThatHaveLeftALoop) {
  const simt::KernelProfile profile = run(R"(.loc 1 2 1
    AGAIN: add.u32 %r1, %r1, 1; setp.le.u32 %p0, %r1, %r0; @%p0 bra AGAIN;)");
  EXPECT_EQ(words[31], 32U);
  ASSERT_EQ(profile.causes.size(), 1U);
  EXPECT_EQ(profile.causes[0].idle_slots, 3 * (31 * 32 / 2));
  EXPECT_EQ(profile.causes[0].kind, simt::CauseKind::loop_length);
}

TEST_F(PtxKernel, CountsLanesThatHaveNoThread) {
  const simt::KernelProfile profile = run("", 40);
  EXPECT_EQ(profile.uses.total.lanes(), 20);
  ASSERT_EQ(profile.causes.size(), 1U);
  EXPECT_EQ(profile.causes[0].kind, simt::CauseKind::partial_warp);
}

TEST_F(PtxKernel, NamesTheLineAndThreadOfAFault) {
  EXPECT_EQ(fault_of(".loc 1 5 1\nld.global.u32 %r1, [%rd0+4];"),
            "k.cu:5: in k, block (0, 0, 0), thread (31, 0, 0): a read of 4 bytes is out of bounds: it is at "
            "byte 128 of an allocation of 128 bytes");
  EXPECT_THAT(fault_of(".loc 1 5 1\nld.global.u32 %r1, [%rd1+2];"), HasSubstr("no multiple of 4"));
  EXPECT_THAT(fault_of(".loc 1 6 1\nAGAIN: setp.eq.u32 %p0, %r0, 7; @%p0 bra AGAIN;"),
              AllOf(HasSubstr("k.cu:6"), HasSubstr("thread (7, 0, 0)"), HasSubstr("step limit")));
  EXPECT_THAT(fault_of("setp.gt.u32 %p0, %r0, 8; @%p0 bra PAST;\n.loc 1 7 1\nbar.sync 0;\nPAST:"),
              AllOf(HasSubstr("k.cu:7"), HasSubstr("thread (9, 0, 0)"), HasSubstr("barrier")));
  EXPECT_EQ(fault_of(".loc 1 8 1\ntex.1d.v4.s32.s32 {%r1, %r2, %r3, %r4}, [%rd0, {%r0}];"),
            "k.cu:8: in k: the simulator lacks textures");
}

TEST_F(PtxKernel, RefusesWhatIsNoPtx) {
  for (const char* body : {"add.u32 %r1, %r0", "bra NOWHERE;", "{{{", ".reg .b32 %x<99999999999>;"})
    EXPECT_THROW(run(body), Error) << body;
}

}  // namespace
}  // namespace warpbrot::test
