#include "model/joint_name.h"

#include <string.h>

static bool is_upper(char letter) {
    return letter >= 'A' && letter <= 'Z';
}

static bool is_lower(char letter) {
    return letter >= 'a' && letter <= 'z';
}

// A run of capitals is one word, but for a last one that starts the next: "LHip" is "L" and "Hip".
static size_t word_length(const char *text) {
    size_t capitals = 0;
    while (is_upper(text[capitals])) {
        capitals++;
    }
    if (capitals > 1) {
        return is_lower(text[capitals]) ? capitals - 1 : capitals;
    }
    size_t length = capitals;
    while (is_lower(text[length])) {
        length++;
    }
    return length;
}

// The list has a space after each word.
static bool is_listed(const char *word, const char *list) {
    size_t length = strlen(word);
    for (; *list; list = strchr(list, ' ') + 1) {
        if (strncmp(list, word, length) == 0 && list[length] == ' ') {
            return true;
        }
    }
    return false;
}

static void add_word(bwi_joint_name *name, const char *word) {
    size_t used = strlen(name->letters);
    if (is_listed(word, "l left ")) {
        name->side = SIDE_LEFT;
    } else if (is_listed(word, "r right ")) {
        name->side = SIDE_RIGHT;
    } else if (is_listed(word, "def ")) {
        name->deforms = true;
    } else if (is_listed(word, "joint jnt bone bind bend ")) {
        name->padded = true;
    } else if (is_listed(word, "ik fk mch org ctrl control pole target twist roll end nub ") ||
               used + strlen(word) > NAME_LETTERS) {
        name->helper = true;
    } else {
        name->word_starts |= (uint64_t)1 << used;
        memcpy(name->letters + used, word, strlen(word) + 1);
    }
}

bwi_joint_name bwi_joint_name_read(const char *name) {
    for (const char *mark; (mark = strpbrk(name, ":|")) != NULL;) {
        name = mark + 1;
    }
    bwi_joint_name read = {.side = SIDE_MIDDLE};
    while (*name) {
        size_t length = word_length(name);
        char word[NAME_LETTERS + 1] = {0};
        for (size_t i = 0; i < length && i < NAME_LETTERS; i++) {
            word[i] = (char)(is_upper(name[i]) ? name[i] - 'A' + 'a' : name[i]);
        }
        if (length > 0) {
            add_word(&read, word);
        }
        name += length > 0 ? length : 1;
    }
    return read;
}

static bool starts_word(const bwi_joint_name *name, size_t letter) {
    return (name->word_starts >> letter & 1U) != 0;
}

uint32_t bwi_joint_name_ends_in(const bwi_joint_name *name, const char *ending) {
    uint32_t words = 0;
    for (size_t letter = 0; name->letters[letter]; letter++) {
        if (starts_word(name, letter) && strcmp(name->letters + letter, ending) == 0) {
            return words;
        }
        words += starts_word(name, letter);
    }
    return BW_NONE;
}

bool bwi_joint_name_has(const bwi_joint_name *name, const char *word) {
    for (size_t letter = 0; name->letters[letter]; letter++) {
        if (starts_word(name, letter) && strncmp(name->letters + letter, word, strlen(word)) == 0) {
            return true;
        }
    }
    return false;
}
