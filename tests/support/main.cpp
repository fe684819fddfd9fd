#define CATCH_CONFIG_RUNNER
#include "tests/support/catch.hpp"

int main(int count, char** words) { // NOLINT(bugprone-exception-escape): the test run then fails, as it should
    return Catch::Session().run(count, words);
}
