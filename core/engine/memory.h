/* Memory that is charged to the budget, and freed together with its owner. */
#ifndef ENGINE_MEMORY_H
#define ENGINE_MEMORY_H

#include <stdint.h>

/* Zeroed, it holds nothing. */
typedef struct {
    struct allocation *first;
} owner;

/* 0 chooses most of what the machine or the control group allows. */
void set_memory_budget(uint64_t bytes);
uint64_t memory_budget(void);
uint64_t memory_in_use(void);

/* Zeroed and aligned to 64 bytes. NULL if the budget or the machine has no room. */
void *memory_take(owner *by, uint64_t bytes);

/* Lengthens large memory without a copy, though it may move. NULL, and no change, if it cannot. */
void *memory_extend(void *memory, uint64_t bytes);

uint64_t memory_size(const void *memory);
void memory_give_back(const void *memory);
void memory_give_back_all(owner *by);

#endif
