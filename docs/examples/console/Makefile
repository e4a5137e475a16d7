# Builds what `dz cpp --target handheld` wrote, on a machine that has the SDK and no dz.
CXX      = arm-none-eabi-g++
CXXFLAGS = -std=c++17 -fno-exceptions -fno-rtti -fwrapv -fno-finite-loops -fno-strict-aliasing -ffp-contract=off \
           -Wall -Wextra -O1 -mcpu=cortex-a8
LDLIBS   = --specs=rdimon.specs -nodefaultlibs -Wl,--start-group,-lc,-lm,-lrdimon,-lgcc,--end-group
FOLDER   = build/target/handheld/cpp

build/lap.elf: $(patsubst %.cpp,%.o,$(wildcard $(FOLDER)/*.cpp))
	$(CXX) $(CXXFLAGS) $^ $(LDLIBS) -o $@

%.o: %.cpp $(wildcard $(FOLDER)/*.h)
	$(CXX) $(CXXFLAGS) -c $< -o $@
