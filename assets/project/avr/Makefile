# make                         builds build/othello.elf, which the scenarios run
# make build/row-500.elf       builds the same with ROW_US set to 500, or any other number
# make build/debounce-10.elf   builds the same with DEBOUNCE_MS set to 10, or any other number

# F_CPU has to agree with firmware.clock in scenarios/_console.toml.
AVRFLAGS = -mmcu=atmega16 -DF_CPU=8000000UL -std=gnu11 -Os -gdwarf-2 -Wall -Wextra
SOURCES = $(wildcard firmware/*.c)
INPUTS = $(wildcard firmware/*.[ch]) Makefile

build/othello.elf: $(INPUTS) | build
	avr-gcc $(AVRFLAGS) -o $@ $(SOURCES)

build/row-%.elf: $(INPUTS) | build
	avr-gcc $(AVRFLAGS) -DROW_US=$* -o $@ $(SOURCES)

build/debounce-%.elf: $(INPUTS) | build
	avr-gcc $(AVRFLAGS) -DDEBOUNCE_MS=$* -o $@ $(SOURCES)

build:
	mkdir build
