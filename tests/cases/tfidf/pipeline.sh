#!/bin/sh
# tf-idf in four Streaming jobs. Give it a command and its options: `./pipeline.sh explore`.
command=$1
shift
exec mrlens "$command" streaming -input docs.txt -mapper words.py -reducer count.py \
  --then 'streaming -mapper by_doc.py -reducer tf.py' \
  --then 'streaming -mapper by_word.py -reducer df.py' \
  --then 'streaming -mapper tfidf.py -numReduceTasks 0' "$@"
