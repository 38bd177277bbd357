# Builds the guide's plugins against an installed orograph.
FLAGS := $(shell pkg-config --cflags orograph) -O3 -Wall -shared -fPIC -fvisibility=hidden

all: gain.so summits.so shadow.so ring.so pfm.so cairns.so regional.so

%.so: %.c
	$(CC) -std=c99 $(FLAGS) -o $@ $< -lm

%.so: %.cpp
	$(CXX) -std=c++20 $(FLAGS) -o $@ $<
