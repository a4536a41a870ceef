<dblp>
<article key="journals/jtoy/Oak01"><author>Al Oak</author><title>Whole records.</title><year>2001</year><journal>J. Toy Syst.</journal></article>
<article key="journals/jtoy/Oak02"><author>Al Oak</author><title>Cut sh
